; lanesmith: -t amdgpu:gfx950:O2 --block 1 --arg u64[1] --arg u64[1] --arg u64=0
; A form of or-with-all-ones-dropped, as a campaign reduced it.
; verdict: miscompile
; affects: 22.1.8
; fixed-in: 23.1.3
; right: 1=0x0000ffffffffffff
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @kernel(ptr addrspace(1) %in0, ptr addrspace(1) %out, i64 %in1) {
b0:
  %v3 = call i32 @llvm.amdgcn.workitem.id.x()
  %v4 = getelementptr i64, ptr addrspace(1) %in0, i32 %v3
  %v5 = load i64, ptr addrspace(1) %v4, align 8
  %v6 = call i64 @llvm.fshr.i64(i64 %in1, i64 -12, i64 16)
  %v7 = or i64 %v6, %v5
  store i64 %v7, ptr addrspace(1) %out, align 8
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
declare i64 @llvm.fshr.i64(i64, i64, i64)
