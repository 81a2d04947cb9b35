; lanesmith: -t amdgpu:gfx950:O2 --block 1 --arg u32=1 --arg u8=0 --arg u8=0 --arg u8=0 --arg u8=0 --arg u32[1]
; A form of dot4-takes-and-for-add, as a campaign reduced it.
; verdict: miscompile
; affects: 22.1.8 23.1.3
; right: 5=0xffff8000
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @kernel(i32 %in0, i8 %in1, i8 %in2, i8 %in3, i8 %in4, ptr addrspace(1) %out) {
b0:
  %v6 = mul i32 %in0, -32768
  %v7 = zext i8 %in1 to i32
  %v8 = zext i8 %in2 to i32
  %v9 = mul i32 %v7, %v8
  %v10 = zext i8 %in3 to i32
  %v11 = zext i8 %in4 to i32
  %v12 = mul i32 %v11, %v10
  %v13 = add i32 %v12, %v6
  %v14 = add i32 %v13, %v9
  store i32 %v14, ptr addrspace(1) %out, align 4
  ret void
}
