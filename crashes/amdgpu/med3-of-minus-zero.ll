; lanesmith: -t amdgpu:gfx950:O2 --block 1 --arg f32=0x80000000 --arg f32[1]
; A clamp to the range from -1.0 to +0.0 becomes a median, which gives +0.0 for -0.0.
; verdict: miscompile
; affects: 22.1.8 23.1.3
; evidence: unconfirmed
; right: 1=0x80000000
; disputed: The manual's pseudocode takes the two zeros for equal, but hardware may order them, and no GPU has run it.
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @kernel(float %in, ptr addrspace(1) %out) {
b0:
  %v2 = call float @llvm.maximumnum.f32(float %in, float 0xBFF0000000000000)
  %v3 = call float @llvm.minimumnum.f32(float %v2, float 0x0000000000000000)
  store float %v3, ptr addrspace(1) %out, align 4
  ret void
}

declare float @llvm.maximumnum.f32(float, float)
declare float @llvm.minimumnum.f32(float, float)
