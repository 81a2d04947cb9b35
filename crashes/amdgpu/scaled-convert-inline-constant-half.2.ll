; lanesmith: -t amdgpu:gfx950:O2 --block 1 --arg u32=0 --arg u32[1]
; A form of scaled-convert-inline-constant-half, as a campaign reduced it.
; verdict: miscompile
; affects: 22.1.8 23.1.3
; evidence: unconfirmed
; right: 1=0x00000099
; disputed: The manual does not say whether an inline constant fills both halves here, and no GPU has run it.
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @kernel(i32 %in, ptr addrspace(1) %out) {
b0:
  %v2 = call i32 @llvm.amdgcn.cvt.scalef32.pk.fp4.f16(i32 %in, <2 x half> <half 0xHBC00, half 0xHBC00>, float 0x4000000000000000, i32 0)
  store i32 %v2, ptr addrspace(1) %out, align 4
  ret void
}

declare i32 @llvm.amdgcn.cvt.scalef32.pk.fp4.f16(i32, <2 x half>, float, i32)
