; lanesmith: -t amdgpu:gfx950:O2 --block 1 --arg u32[1] --arg u64=5 --arg u64[1]
; si-fold-operands finds that one side of an or is -1, and replaces the or by its other side.
; verdict: miscompile
; affects: 22.1.8
; fixed-in: 23.1.3
; right: 2=0x7fffffffffffffff
; wrong: 2=0x7fffffff00000005

define amdgpu_kernel void @kernel(ptr addrspace(1) %flags, i64 %x, ptr addrspace(1) %out) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %flag.at = getelementptr i32, ptr addrspace(1) %flags, i32 %lane
  %flag = load i32, ptr addrspace(1) %flag.at, align 4
  %signed = trunc i32 %flag to i1
  %mask = select i1 %signed, i64 -1, i64 9223372036854775807
  %result = or i64 %x, %mask
  store i64 %result, ptr addrspace(1) %out, align 8
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
