; lanesmith: -t amdgpu:gfx950:O2 --block 1 --arg f32[1] --arg f32=0xffffffff
; A form of negated-med3-takes-other-bound, as a campaign reduced it.
; verdict: miscompile
; affects: 22.1.8
; fixed-in: 23.1.3
; right: 0=0x00000000
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @kernel(ptr addrspace(1) %out, float %in) {
b0:
  %v2 = fmul float %in, 0x8000000000000000
  %v3 = call float @llvm.maximumnum.f32(float %v2, float 0x8000000000000000)
  %v4 = call float @llvm.minimumnum.f32(float %v3, float 0x0000000000000000)
  %v5 = fmul float %v4, 0x8000000000000000
  store float %v5, ptr addrspace(1) %out, align 4
  ret void
}

declare float @llvm.maximumnum.f32(float, float)
declare float @llvm.minimumnum.f32(float, float)
