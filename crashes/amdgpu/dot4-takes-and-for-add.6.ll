; lanesmith: -t amdgpu:gfx950:O2 --block 1 --arg u8=0 --arg u32[1]
; A form of dot4-takes-and-for-add, as a campaign reduced it.
; verdict: miscompile
; affects: 22.1.8 23.1.3
; right: 1=0x00000000
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @kernel(i8 %in, ptr addrspace(1) %out) {
b0:
  %v2 = zext i8 %in to i32
  %v3 = mul i32 %v2, %v2
  %v4 = shl i32 %v3, 16
  %v5 = lshr i32 %v4, 24
  %v6 = add i32 %v5, %v3
  store i32 %v6, ptr addrspace(1) %out, align 4
  ret void
}
