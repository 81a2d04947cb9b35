; lanesmith: -t amdgpu:gfx950:O2 --block 1 --arg u8=0 --arg u32=0 --arg u8=0 --arg u8=0 --arg u32=1 --arg u32[1]
; A form of dot4-takes-and-for-add, as a campaign reduced it.
; verdict: miscompile
; affects: 22.1.8 23.1.3
; right: 5=0xffffffff
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @kernel(i8 %in0, i32 %in1, i8 %in2, i8 %in3, i32 %in4, ptr addrspace(1) %out) {
b0:
  %v6 = sext i8 %in0 to i32
  %v7 = ashr i32 %in1, 24
  %v8 = mul i32 %v7, %v6
  %v9 = sext i8 %in2 to i32
  %v10 = sext i8 %in3 to i32
  %v11 = mul i32 %v9, %v10
  %v12 = mul i32 %in4, -1
  %v13 = add i32 %v12, %v11
  %v14 = add i32 %v13, %v8
  store i32 %v14, ptr addrspace(1) %out, align 4
  ret void
}
