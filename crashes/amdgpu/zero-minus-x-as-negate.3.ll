; lanesmith: -t amdgpu:gfx950:O2 --block 1 --arg f32=0x0 --arg bf16[1]
; A form of zero-minus-x-as-negate, as a campaign reduced it.
; verdict: miscompile
; affects: 22.1.8 23.1.3
; right: 1=0x0000
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @kernel(float %in, ptr addrspace(1) %out) {
b0:
  %v2 = call float @llvm.fma.f32(float %in, float 0xBFF0000000000000, float 0x0000000000000000)
  %v3 = fptrunc float %v2 to bfloat
  store bfloat %v3, ptr addrspace(1) %out, align 2
  ret void
}

declare float @llvm.fma.f32(float, float, float)
