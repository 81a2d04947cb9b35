; lanesmith: -t amdgpu:gfx950:O2 --block 2 --arg u32[2] --arg u32=8
; A form of wave-sum-of-constant-folded, as a campaign reduced it.
; verdict: miscompile
; affects: 22.1.8
; fixed-in: 23.1.3
; right: 0=0x00000000,0x00000000
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @kernel(ptr addrspace(1) %out, i32 %in) {
b0:
  %v2 = call i32 @llvm.amdgcn.workitem.id.x()
  br label %b1
b1:
  %v3 = phi i32 [ 1, %b0 ], [ %in, %b2 ]
  %v4 = icmp ne i32 %v3, 8
  br i1 %v4, label %b2, label %b3
b2:
  %v5 = call i32 @llvm.amdgcn.wave.reduce.xor.i32(i32 %v3, i32 1)
  %v6 = getelementptr i32, ptr addrspace(1) %out, i32 %v2
  store i32 %v5, ptr addrspace(1) %v6, align 4
  br label %b1
b3:
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
declare i32 @llvm.amdgcn.wave.reduce.xor.i32(i32, i32)
