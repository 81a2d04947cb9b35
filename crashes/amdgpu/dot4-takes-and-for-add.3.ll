; lanesmith: -t amdgpu:gfx950:O2 --block 1 --arg u8=0 --arg u8=0 --arg u32[1] --arg u8=0 --arg u8=0
; A form of dot4-takes-and-for-add, as a campaign reduced it.
; verdict: miscompile
; affects: 22.1.8 23.1.3
; right: 2=0x00000000
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @kernel(i8 %in0, i8 %in1, ptr addrspace(1) %out, i8 %in2, i8 %in3) {
b0:
  %v5 = sext i8 %in2 to i32
  %v6 = sext i8 %in3 to i32
  %v7 = mul i32 %v6, %v5
  %v8 = sext i8 %in0 to i32
  %v9 = sext i8 %in1 to i32
  %v10 = mul i32 %v9, %v8
  %v11 = add i32 %v10, %v10
  %v12 = add i32 %v11, %v7
  store i32 %v12, ptr addrspace(1) %out, align 4
  ret void
}
