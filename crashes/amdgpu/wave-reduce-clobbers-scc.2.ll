; lanesmith: -t amdgpu:gfx950:O2 --block 1 --arg u32=1 --arg u32[1] --arg u32=1 --arg u32[1]
; A form of wave-reduce-clobbers-scc, as a campaign reduced it.
; verdict: miscompile
; affects: 22.1.8 23.1.3
; right: 3=0x00000000
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @kernel(i32 %in0, ptr addrspace(1) %in1, i32 %in2, ptr addrspace(1) %out) {
b0:
  %v4 = call i32 @llvm.amdgcn.workitem.id.x()
  %v5 = trunc i32 %in0 to i1
  %v6 = getelementptr i32, ptr addrspace(1) %in1, i32 %v4
  %v7 = load i32, ptr addrspace(1) %v6, align 4
  %v8 = call i32 @llvm.amdgcn.wave.reduce.or.i32(i32 %v7, i32 1)
  %v9 = select i1 %v5, i32 0, i32 %in2
  %v10 = add i32 %v8, %v9
  store i32 %v10, ptr addrspace(1) %out, align 4
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
declare i32 @llvm.amdgcn.wave.reduce.or.i32(i32, i32)
