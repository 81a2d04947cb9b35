; lanesmith: -t amdgpu:gfx950:O2 --block 1 --arg u32[1] --arg u32=1
; Two loads of constant memory share a base, so a scalar load gets a base and an offset that are each misaligned, although their sum is not.
; verdict: miscompile
; affects: 22.1.8 23.1.3
; evidence: unconfirmed
; right: 0=0x0007ffff
; disputed: The manual drops the low bits of base and offset apart, but hardware may align their sum, and no GPU has run it.
target triple = "amdgcn-amd-amdhsa"

@const0 = internal addrspace(4) constant [8 x i64] [i64 2251795518717953, i64 36168443585626108, i64 -1125895611875346, i64 -65536, i64 -4294967295, i64 9663676417, i64 -281479271677950, i64 -25765609474], align 16

define amdgpu_kernel void @kernel(ptr addrspace(1) %out, i32 %in) {
b0:
  %v2 = and i32 %in, 1
  %v3 = getelementptr i16, ptr addrspace(4) @const0, i32 %v2
  %v4 = load i16, ptr addrspace(4) %v3, align 1
  %v5 = and i32 %in, 1
  %v6 = zext i32 %v5 to i64
  %v7 = getelementptr i32, ptr addrspace(4) @const0, i64 %v6
  %v8 = load i32, ptr addrspace(4) %v7, align 4
  %v9 = zext i16 %v4 to i32
  %v10 = xor i32 %v9, %v8
  store i32 %v10, ptr addrspace(1) %out, align 4
  ret void
}
