; lanesmith: -t amdgpu:gfx950:O2 --block 1 --arg u32=0 --arg u32[1] --arg u32=0 --arg u8=0
; A form of dot4-takes-and-for-add, as a campaign reduced it.
; verdict: miscompile
; affects: 22.1.8 23.1.3
; right: 1=0x00000000
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @kernel(i32 %in0, ptr addrspace(1) %out, i32 %in1, i8 %in2) {
b0:
  %v4 = zext i8 %in2 to i32
  %v5 = zext i8 %in2 to i32
  %v6 = mul i32 %v4, %v5
  %v7 = lshr i32 %in0, 24
  %v8 = lshr i32 %in1, 24
  %v9 = mul i32 %v8, %v7
  %v10 = add i32 %v9, %v9
  %v11 = add i32 %v10, %v6
  store i32 %v11, ptr addrspace(1) %out, align 4
  ret void
}
