; lanesmith: -t nvvm:sm_100:O3 --block 1 --arg u32=0x00008018 --arg u8=1 --arg u8=0 --arg u32=0 --arg u32[1]
; A sum of two products of signed bytes becomes a dp2a, which takes the halves of a word for two of its bytes.
; verdict: miscompile
; affects: 13.0.88 13.2.51 13.5.79
; control: nvvm:sm_100:O0
; right: 4=0x00000018
; wrong: 4=0xffff8018
define ptx_kernel void @kernel(i32 %word, i8 %a, i8 %b, i32 %start, ptr addrspace(1) %out) {
  %first.high = shl i32 %word, 24
  %first = ashr i32 %first.high, 24
  %third.high = shl i32 %word, 8
  %third = ashr i32 %third.high, 24
  %a.wide = sext i8 %a to i32
  %b.wide = sext i8 %b to i32
  %one = mul i32 %first, %a.wide
  %other = mul i32 %third, %b.wide
  %part = add i32 %start, %one
  %sum = add i32 %other, %part
  store i32 %sum, ptr addrspace(1) %out, align 4
  ret void
}
