; lanesmith: -t amdgpu:gfx950:O2 --block 1 --arg u32[1] --arg u32=0 --arg u32[1]
; si-peephole-sdwa gives a v_cndmask_b32 a scalar source, although its condition already takes the constant bus.
; verdict: compiler-crash
; affects: 22.1.8 23.1.3
; message: VOP* instruction violates constant bus restriction

define amdgpu_kernel void @kernel(ptr addrspace(1) %in, i32 %flag, ptr addrspace(1) %out) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %word.at = getelementptr i32, ptr addrspace(1) %in, i32 %lane
  %word = load i32, ptr addrspace(1) %word.at, align 4
  %uniform = call i32 @llvm.amdgcn.wave.reduce.and.i32(i32 %word, i32 0)
  %replaces = trunc i32 %flag to i1
  %chosen = select i1 %replaces, i32 -2147483648, i32 %uniform
  %high = lshr i32 %chosen, 16
  store i32 %high, ptr addrspace(1) %out, align 4
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
declare i32 @llvm.amdgcn.wave.reduce.and.i32(i32, i32)
