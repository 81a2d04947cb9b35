; lanesmith: -t amdgpu:gfx950:O2 --block 1 --arg u32[1] --arg u32=0xcce822
; A form of div24-quotient-too-large, as a campaign reduced it.
; verdict: miscompile
; affects: 22.1.8
; fixed-in: 23.1.3
; evidence: unconfirmed
; right: 0=0x00cce822
; disputed: The manual promises the reciprocal only to 1 ulp, so hardware may round it down, and no GPU has run it.
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @kernel(ptr addrspace(1) %out, i32 %in) {
b0:
  %v2 = trunc i32 %in to i24
  %v3 = zext i24 %v2 to i25
  %v4 = or i25 %v3, 1
  %v5 = srem i25 13428770, %v4
  %v6 = zext i25 %v5 to i32
  store i32 %v6, ptr addrspace(1) %out, align 4
  ret void
}
