; lanesmith: -t amdgpu:gfx942:O2 --block 1 --arg f32=0x1 --arg f32=0x3f1d3ed1 --arg f32[1]
; InstCombine turns (x * y) * y into x * (y * y) when only the outer product has reassoc.
; verdict: miscompile
; affects: 19.1.7 22.1.8 23.1.3
; control: amdgpu:gfx942:O0
; right: 2=0x00000001
; wrong: 2=0x00000000

define amdgpu_kernel void @kernel(float %x, float %y, ptr addrspace(1) %out) {
  %strict = fmul float %x, %y
  %product = fmul reassoc float %strict, %y
  store float %product, ptr addrspace(1) %out, align 4
  ret void
}
