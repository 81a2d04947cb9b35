; lanesmith: -t amdgpu:gfx950:O2 --block 1 --arg u32[1] --arg u8=0xff --arg u8=1 --arg u8=2 --arg u8=3 --arg u32=0
; A byte that is sign-extended to 16 bits and then zero-extended becomes a factor of an unsigned byte dot product, so 65535 counts as 255.
; verdict: miscompile
; affects: 22.1.8 23.1.3
; control: amdgpu:gfx950:O0
; right: 0=0x00010005
; wrong: 0=0x00000105

target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @kernel(ptr addrspace(1) %out, i8 %a, i8 %b, i8 %c, i8 %d, i32 %start) {
  %a.short = sext i8 %a to i16
  %a.wide = zext i16 %a.short to i32
  %b.wide = zext i8 %b to i32
  %c.wide = zext i8 %c to i32
  %d.wide = zext i8 %d to i32
  %first = mul i32 %a.wide, %b.wide
  %second = mul i32 %c.wide, %d.wide
  %partial = add i32 %first, %start
  %sum = add i32 %partial, %second
  store i32 %sum, ptr addrspace(1) %out, align 4
  ret void
}
