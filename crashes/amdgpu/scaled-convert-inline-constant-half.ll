; lanesmith: -t amdgpu:gfx950:O2 --block 1 --arg u16[2]
; A pair of equal constants becomes one inline constant of a scaled conversion, which fills only the low half.
; verdict: miscompile
; affects: 22.1.8 23.1.3
; evidence: unconfirmed
; right: 0=0xb8b8,0x0000
; disputed: The manual does not say whether an inline constant fills both halves here, and no GPU has run it.
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @kernel(ptr addrspace(1) %out) {
b0:
  %v1 = call <2 x i16> @llvm.amdgcn.cvt.scalef32.pk.bf8.bf16(<2 x i16> zeroinitializer, <2 x bfloat> <bfloat 0xRBF80, bfloat 0xRBF80>, float 0x4000000000000000, i1 false)
  store <2 x i16> %v1, ptr addrspace(1) %out, align 4
  ret void
}

declare <2 x i16> @llvm.amdgcn.cvt.scalef32.pk.bf8.bf16(<2 x i16>, <2 x bfloat>, float, i1)
