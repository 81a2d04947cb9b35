; lanesmith: -t amdgpu:gfx950:O3 --block 1 --arg f32=0 --arg f32=0 --arg u32[1]
; (x - 1) * y becomes fma(x, y, -y) without nsz, which gives +0 in place of -0.
; verdict: miscompile
; affects: 22.1.8 23.1.3
; right: 2=0x80000000
; wrong: 2=0x00000000

define amdgpu_kernel void @kernel(float %x, float %y, ptr addrspace(1) %out) {
  %less = fsub ninf contract float %x, 1.0
  %product = fmul contract float %less, %y
  store float %product, ptr addrspace(1) %out, align 4
  ret void
}
