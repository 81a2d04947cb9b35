; lanesmith: -t amdgpu:gfx950:O2 --block 1 --arg u32=0x01010001 --arg bf16[1]
; An integer is rounded to float on its way to bfloat, so a value just above a tie rounds down.
; verdict: miscompile
; affects: 22.1.8 23.1.3
; disputed: LangRef, Floating-Point Semantics: correct rounding is promised for half, float, double and fp128, and bfloat is not among them.
; right: 1=0x4b81
; wrong: 1=0x4b80

define amdgpu_kernel void @kernel(i32 %n, ptr addrspace(1) %out) {
  %result = uitofp i32 %n to bfloat
  store bfloat %result, ptr addrspace(1) %out, align 2
  ret void
}
