; lanesmith: -t amdgpu:gfx950:O2 --block 1 --arg u8=0 --arg u8=0 --arg u32[1]
; A form of dot4-takes-and-for-add, as a campaign reduced it.
; verdict: miscompile
; affects: 22.1.8 23.1.3
; right: 2=0x00000001
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @kernel(i8 %in0, i8 %in1, ptr addrspace(1) %out) {
b0:
  %v3 = zext i8 %in0 to i32
  %v4 = zext i8 %in1 to i32
  %v5 = mul i32 %v4, %v3
  %v6 = add i32 %v5, 1
  %v7 = mul i32 %v5, 2
  %v8 = add i32 %v7, %v6
  store i32 %v8, ptr addrspace(1) %out, align 4
  ret void
}
