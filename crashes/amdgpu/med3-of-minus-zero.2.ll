; lanesmith: -t amdgpu:gfx950:O2 --block 1 --arg f16[1] --arg f16=0x8000
; A form of med3-of-minus-zero, as a campaign reduced it.
; verdict: miscompile
; affects: 22.1.8 23.1.3
; evidence: unconfirmed
; right: 0=0x8000
; disputed: The manual's pseudocode takes the two zeros for equal, but hardware may order them, and no GPU has run it.
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @kernel(ptr addrspace(1) %out, half %in) {
b0:
  %v2 = call half @llvm.maxnum.f16(half %in, half 0xHBC00)
  %v3 = call half @llvm.minimumnum.f16(half %v2, half 0xH0000)
  store half %v3, ptr addrspace(1) %out, align 2
  ret void
}

declare half @llvm.maxnum.f16(half, half)
declare half @llvm.minimumnum.f16(half, half)
