; lanesmith: -t amdgpu:gfx950:O2 --block 1 --arg f32[1] --arg bf16=0xff90
; A bfloat that a shift widens to float is taken to be quiet, so a signalling NaN wins over the number in minimumnum.
; verdict: miscompile
; affects: 22.1.8
; fixed-in: 23.1.3
; right: 0=0x00000000
; wrong: 0=0xffd00000

target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @kernel(ptr addrspace(1) %out, bfloat %in) {
b0:
  %wide = fpext bfloat %in to float
  %least = call float @llvm.minimumnum.f32(float 0x0000000000000000, float %wide)
  store float %least, ptr addrspace(1) %out, align 4
  ret void
}

declare float @llvm.minimumnum.f32(float, float)
