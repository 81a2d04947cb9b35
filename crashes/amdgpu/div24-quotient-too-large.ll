; lanesmith: -t amdgpu:gfx950:O2 --block 1 --arg u32[1] --arg u32=255
; A 24-bit division goes through a float reciprocal, and its quotient is corrected only upwards, although it can be one too large.
; verdict: miscompile
; affects: 22.1.8
; fixed-in: 23.1.3
; evidence: unconfirmed
; right: 0=0x00000002
; disputed: The manual promises the reciprocal only to 1 ulp, so hardware may round it down, and no GPU has run it.
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @kernel(ptr addrspace(1) %out, i32 %in) {
b0:
  %v2 = and i32 %in, 3
  %v3 = urem i32 16776557, %v2
  store i32 %v3, ptr addrspace(1) %out, align 4
  ret void
}
