; lanesmith: -t amdgpu:gfx950:O2 --block 1 --arg u32=0x6603a44c --arg u8=0 --arg u32[1]
; A byte made only of the sign bits of an arithmetic shift is taken from the word's data, here for a byte dot product.
; verdict: miscompile
; affects: 22.1.8
; fixed-in: 23.1.3
; right: 2=0x00000000
; wrong: 2=0x00004158

define amdgpu_kernel void @kernel(i32 %word, i8 %byte, ptr addrspace(1) %out) {
  %x = zext i8 %byte to i32
  %square = mul i32 %x, %x
  %top = lshr i32 %word, 24
  %upper = ashr i32 %word, 16
  %sign = lshr i32 %upper, 24
  %product = mul i32 %sign, %top
  %sum = add i32 %x, %product
  %result = add i32 %sum, %square
  store i32 %result, ptr addrspace(1) %out, align 4
  ret void
}
