; lanesmith: -t amdgpu:gfx942:O3 --block 1 --arg f32=0x7f000000 --arg f32=0x7f000000 --arg u32[1]
; InstCombine folds the negation of -a / b into the sum that uses it, and gives the division the sum's flags.
; verdict: miscompile
; affects: 19.1.7 22.1.8 23.1.3
; control: amdgpu:gfx942:O0
; right: 2=0x40400000
; wrong: 2=0x40800000

define amdgpu_kernel void @kernel(float %a, float %b, ptr addrspace(1) %out) {
  %negated = fneg float %a
  %quotient = fdiv float %negated, %b
  %sum = fadd arcp afn float %quotient, 4.0
  store float %sum, ptr addrspace(1) %out, align 4
  ret void
}
