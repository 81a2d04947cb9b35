; lanesmith: -t amdgpu:gfx950:O2 --block 2 --arg u32[2]
; A form of wave-sum-of-constant-folded, as a campaign reduced it.
; verdict: miscompile
; affects: 22.1.8
; fixed-in: 23.1.3
; right: 0=0x00000000,0x00000000
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @kernel(ptr addrspace(1) %out) {
b0:
  %v1 = call i32 @llvm.amdgcn.workitem.id.x()
  %v2 = call i32 @llvm.amdgcn.wave.reduce.xor.i32(i32 1, i32 2)
  %v3 = getelementptr i32, ptr addrspace(1) %out, i32 %v1
  store i32 %v2, ptr addrspace(1) %v3, align 4
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
declare i32 @llvm.amdgcn.wave.reduce.xor.i32(i32, i32)
