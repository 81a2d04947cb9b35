; lanesmith: -t amdgpu:gfx950:O2 --block 1 --arg f32[1] --arg f32=0x40955556 --arg f32=0x3f3fffff
; A form of negation-gives-afn-to-division, as a campaign reduced it.
; verdict: miscompile
; affects: 22.1.8 23.1.3
; right: 0=0x40655557
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @kernel(ptr addrspace(1) %out, float %in0, float %in1) {
b0:
  %v3 = fadd float %in1, 0x3FD5555560000000
  %v4 = fneg reassoc nsz contract float %v3
  %v5 = fadd reassoc nsz contract float %v4, %in0
  store float %v5, ptr addrspace(1) %out, align 4
  ret void
}
