; lanesmith: -t amdgpu:gfx950:O2 --block 1 --arg u32[2] --arg u32=1
; A form of scalar-load-base-misaligned, as a campaign reduced it.
; verdict: miscompile
; affects: 22.1.8 23.1.3
; evidence: unconfirmed
; right: 0=0x0000ffff,0xffffffe8
; disputed: The manual drops the low bits of base and offset apart, but hardware may align their sum, and no GPU has run it.
target triple = "amdgcn-amd-amdhsa"

@const0 = internal addrspace(4) constant [32 x i16] [i16 -32768, i16 -1, i16 1, i16 0, i16 0, i16 16384, i16 -24, i16 -1, i16 2, i16 0, i16 0, i16 1, i16 0, i16 32513, i16 -15, i16 -1, i16 256, i16 0, i16 2, i16 0, i16 -1, i16 0, i16 1, i16 0, i16 1, i16 128, i16 1, i16 0, i16 -1, i16 -1, i16 -1, i16 0], align 16

define amdgpu_kernel void @kernel(ptr addrspace(1) %out, i32 %in) {
b0:
  %v2 = and i32 %in, 1
  %v3 = zext i32 %v2 to i64
  %v4 = getelementptr i16, ptr addrspace(4) @const0, i64 %v3
  %v5 = load i16, ptr addrspace(4) %v4, align 2
  %v6 = and i32 %in, 1
  %v7 = getelementptr i64, ptr addrspace(4) @const0, i32 %v6
  %v8 = load i64, ptr addrspace(4) %v7, align 8
  store i64 %v8, ptr addrspace(1) %out, align 8
  %v9 = zext i16 %v5 to i32
  store i32 %v9, ptr addrspace(1) %out, align 4
  ret void
}
