; lanesmith: -t amdgpu:gfx950:O2 --block 1 --arg u32[1]
; A form of scaled-convert-inline-constant-half, as a campaign reduced it.
; verdict: miscompile
; affects: 22.1.8 23.1.3
; evidence: unconfirmed
; right: 0=0x0000ff00
; disputed: The manual does not say whether an inline constant fills both halves here, and no GPU has run it.
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @kernel(ptr addrspace(1) %out) {
b0:
  %v1 = call i32 @llvm.amdgcn.cvt.scalef32.pk.fp4.bf16(i32 0, <2 x bfloat> <bfloat 0xRBF80, bfloat 0xRBF80>, float 0x3C00000000000000, i32 1)
  store i32 %v1, ptr addrspace(1) %out, align 4
  ret void
}

declare i32 @llvm.amdgcn.cvt.scalef32.pk.fp4.bf16(i32, <2 x bfloat>, float, i32)
