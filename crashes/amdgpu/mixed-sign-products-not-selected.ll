; lanesmith: -t amdgpu:gfx950:O2 --block 1 --arg u8=3 --arg u16=5 --arg u32[1]
; A sum of products of one i16, extended both ways, leaves a zero_extend whose operand is a type instead of a value.
; verdict: compiler-crash
; affects: 22.1.8 23.1.3
; message: i32 = zero_extend

define amdgpu_kernel void @kernel(i8 %byte, i16 %factor, ptr addrspace(1) %out) {
  %x = zext i8 %byte to i16
  %square = mul i16 %x, %x
  %unsigned = zext i16 %square to i32
  %weight = sext i16 %factor to i32
  %first = mul i32 %unsigned, %weight
  %signed = sext i16 %square to i32
  %second = mul i32 %signed, %weight
  %result = add i32 %second, %first
  store i32 %result, ptr addrspace(1) %out, align 4
  ret void
}
