; lanesmith: -t amdgpu:gfx950:O2 --block 1 --arg u32[10] --arg u32=1 --arg u32=0 --arg u32=0
; A form of scalar-load-base-misaligned, as a campaign reduced it.
; verdict: miscompile
; affects: 22.1.8 23.1.3
; evidence: unconfirmed
; right: 0=0x0000ffff,0x00000000,0x00000000,0x00000000,0x00000000,0x00000000,0x00000000,0x00000000,0x00000000,0x0000001f
; disputed: The manual drops the low bits of base and offset apart, but hardware may align their sum, and no GPU has run it.
target triple = "amdgcn-amd-amdhsa"

@const0 = internal addrspace(4) constant [16 x i32] [i32 -5, i32 45262219, i32 0, i32 31, i32 7, i32 0, i32 0, i32 1, i32 2097153, i32 12, i32 2097154, i32 31, i32 2147483647, i32 1071644672, i32 -2035333283, i32 -65537], align 16

define amdgpu_kernel void @kernel(ptr addrspace(1) %out, i32 %in0, i32 %in1, i32 %in2) {
b0:
  %v4 = and i32 %in0, 1
  %v5 = sext i32 %v4 to i64
  %v6 = getelementptr i64, ptr addrspace(4) @const0, i64 %v5
  %v7 = load i64, ptr addrspace(4) %v6, align 8, !invariant.load !{}
  %v8 = and i32 %in0, 1
  %v9 = getelementptr i16, ptr addrspace(4) @const0, i32 %v8
  %v10 = load half, ptr addrspace(4) %v9, align 2
  %v11 = bitcast half %v10 to i16
  %v12 = zext i16 %v11 to i32
  %v13 = trunc i32 %in2 to i1
  br i1 %v13, label %b2, label %b1
b1:
  %v14 = phi i32 [ %v12, %b0 ], [ %v15, %b2 ]
  store i32 %v14, ptr addrspace(1) %out, align 4
  %v16 = getelementptr i8, ptr addrspace(1) %out, i32 32
  store i64 %v7, ptr addrspace(1) %v16, align 8
  ret void
b2:
  %v17 = mul i32 %v12, 0
  %v15 = add i32 %v17, %in1
  br label %b1
}
