; lanesmith: -t amdgpu:gfx942:O2 --block 1 --arg f16=0x3f4e --arg f16[1]
; InstCombine folds a negation into the constant divisor of a strict division, and gives the division the negation's afn.
; verdict: miscompile
; affects: 19.1.7 22.1.8 23.1.3
; control: amdgpu:gfx942:O0
; right: 1=0xbf4f
; wrong: 1=0xbf50

define amdgpu_kernel void @kernel(half %x, ptr addrspace(1) %out) {
  %quotient = fdiv half %x, 0xH3BFF
  %negated = fneg afn half %quotient
  store half %negated, ptr addrspace(1) %out, align 2
  ret void
}
