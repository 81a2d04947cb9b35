; lanesmith: -t amdgpu:gfx950:O2 --block 1 --arg f32[1] --arg f32=0x4b800000 --arg f32=0x4b800000 --arg f32=0x3f800000
; InstCombine turns (a - b) - c into a - (b + c) when only the outer difference has reassoc.
; verdict: miscompile
; affects: 22.1.8 23.1.3
; control: amdgpu:gfx950:O0
; right: 0=0xbf800000
; wrong: 0=0x00000000

target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @kernel(ptr addrspace(1) %out, float %a, float %b, float %c) {
  %inner = fsub float %a, %b
  %outer = fsub reassoc nsz float %inner, %c
  store float %outer, ptr addrspace(1) %out, align 4
  ret void
}
