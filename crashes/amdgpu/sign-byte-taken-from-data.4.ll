; lanesmith: -t amdgpu:gfx950:O2 --block 1 --arg u32=0xe66dc28d --arg u32[1] --arg u32=0x6e428d00 --arg u8=0
; A form of sign-byte-taken-from-data, as a campaign reduced it.
; verdict: miscompile
; affects: 22.1.8
; fixed-in: 23.1.3
; right: 1=0x6e42fa92
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @kernel(i32 %in0, ptr addrspace(1) %out, i32 %in1, i8 %in2) {
b0:
  %v4 = ashr i32 %in0, 16
  %v5 = lshr i32 %v4, 24
  %v6 = lshr i32 %in1, 24
  %v7 = mul i32 %v5, %v6
  %v8 = zext i8 %in2 to i32
  %v9 = zext i8 %in2 to i32
  %v10 = mul i32 %v8, %v9
  %v11 = add i32 %in1, %v10
  %v12 = add i32 %v11, %v7
  store i32 %v12, ptr addrspace(1) %out, align 4
  ret void
}
