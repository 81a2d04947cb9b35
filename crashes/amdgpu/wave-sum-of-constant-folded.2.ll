; lanesmith: -t amdgpu:gfx950:O2 --block 2 --arg u64[2]
; A form of wave-sum-of-constant-folded, as a campaign reduced it.
; verdict: miscompile
; affects: 22.1.8
; fixed-in: 23.1.3
; right: 0=0x0000000000000002,0x0000000000000002
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @kernel(ptr addrspace(1) %out) {
b0:
  %v1 = call i32 @llvm.amdgcn.workitem.id.x()
  %v2 = call i64 @llvm.amdgcn.wave.reduce.add.i64(i64 1, i32 2)
  %v3 = getelementptr i64, ptr addrspace(1) %out, i32 %v1
  store i64 %v2, ptr addrspace(1) %v3, align 8
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
declare i64 @llvm.amdgcn.wave.reduce.add.i64(i64, i32)
