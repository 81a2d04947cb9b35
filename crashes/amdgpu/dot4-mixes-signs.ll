; lanesmith: -t amdgpu:gfx942:O2 --block 1 --arg u8=0 --arg u8=0 --arg u32=0x100 --arg u32=0xff00 --arg u16=0x100 --arg u16[1]
; A 16-bit product of unsigned bytes joins a product of signed ones in one signed dot product, so a factor of 255 counts as -1.
; verdict: miscompile
; affects: 22.1.8 23.1.3
; control: amdgpu:gfx942:O0
; right: 5=0x01ff
; wrong: 5=0x00ff

define amdgpu_kernel void @kernel(i8 %a, i8 %b, i32 %start, i32 %word, i16 %e, ptr addrspace(1) %out) {
  %a.wide = sext i8 %a to i32
  %b.wide = sext i8 %b to i32
  %signed = mul i32 %a.wide, %b.wide
  %partial = add i32 %signed, %start
  %narrow = trunc i32 %partial to i16
  %half = trunc i32 %word to i16
  %c = lshr i16 %half, 8
  %d = lshr i16 %e, 8
  %unsigned = mul i16 %c, %d
  %sum = add i16 %narrow, %unsigned
  store i16 %sum, ptr addrspace(1) %out, align 2
  ret void
}
