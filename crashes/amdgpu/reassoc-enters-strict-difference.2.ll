; lanesmith: -t amdgpu:gfx950:O2 --block 1 --arg f32=0x413c2bc8 --arg f32[1]
; A form of reassoc-enters-strict-difference, as a campaign reduced it.
; verdict: miscompile
; affects: 22.1.8 23.1.3
; right: 1=0x434d9b3c
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @kernel(float %in, ptr addrspace(1) %out) {
b0:
  %v2 = fsub float 0x0000000000000000, %in
  %v3 = fadd float 0x406CA41680000000, %v2
  %v4 = fsub reassoc nsz float %v3, %in
  store float %v4, ptr addrspace(1) %out, align 4
  ret void
}
