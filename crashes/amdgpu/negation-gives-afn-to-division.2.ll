; lanesmith: -t amdgpu:gfx950:O2 --block 1 --arg f32=0x0 --arg f32[1]
; A form of negation-gives-afn-to-division, as a campaign reduced it.
; verdict: miscompile
; affects: 22.1.8 23.1.3
; right: 1=0xff800000
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @kernel(float %in, ptr addrspace(1) %out) {
b0:
  %v2 = fdiv float 0x36A0000000000000, %in
  %v3 = fneg reassoc float %v2
  %v4 = fmul reassoc float %v3, 0x36A0000000000000
  store float %v4, ptr addrspace(1) %out, align 4
  ret void
}
