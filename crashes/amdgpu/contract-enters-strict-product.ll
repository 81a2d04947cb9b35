; lanesmith: -t amdgpu:gfx942:O3 --block 1 --arg f16=0x4cc8 --arg f16=0x453a --arg u16[1]
; InstCombine folds the negation of a product or quotient into the sum that uses it, and gives the product or quotient the sum's flags, here contract.
; verdict: miscompile
; affects: 19.1.7 22.1.8 23.1.3
; control: amdgpu:gfx942:O0
; right: 2=0xd5eb
; wrong: 2=0xd5ec

define amdgpu_kernel void @kernel(half %a, half %b, ptr addrspace(1) %out) {
  %product = fmul half %a, %b
  %negated = fneg half %product
  %sum = fadd contract half %negated, 0xH453A
  store half %sum, ptr addrspace(1) %out, align 2
  ret void
}
