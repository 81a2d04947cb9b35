; lanesmith: -t amdgpu:gfx950:O2 --block 1 --arg f32[1] --arg f32=0x3fd8c10b --arg f32=0xbe000001
; A form of negation-gives-afn-to-division, as a campaign reduced it.
; verdict: miscompile
; affects: 22.1.8 23.1.3
; right: 0=0x416c68d6
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @kernel(ptr addrspace(1) %out, float %in0, float %in1) {
b0:
  %v3 = fdiv float %in0, %in1
  %v4 = fneg float %v3
  %v5 = fadd contract afn float 0x3FF3A7CD60000000, %v4
  store float %v5, ptr addrspace(1) %out, align 4
  ret void
}
