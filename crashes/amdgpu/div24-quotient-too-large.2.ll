; lanesmith: -t amdgpu:gfx950:O2 --block 1 --arg u32=0xffffaa --arg u32[1]
; A form of div24-quotient-too-large, as a campaign reduced it.
; verdict: miscompile
; affects: 22.1.8
; fixed-in: 23.1.3
; evidence: unconfirmed
; right: 1=0x00ffffaa
; disputed: The manual promises the reciprocal only to 1 ulp, so hardware may round it down, and no GPU has run it.
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @kernel(i32 %in, ptr addrspace(1) %out) {
b0:
  %v2 = trunc i32 %in to i24
  %v3 = zext i24 %v2 to i32
  %v4 = or i32 %v3, 1
  %v5 = srem i32 %v3, %v4
  store i32 %v5, ptr addrspace(1) %out, align 4
  ret void
}
