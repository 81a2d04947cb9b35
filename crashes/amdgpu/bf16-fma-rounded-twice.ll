; lanesmith: -t amdgpu:gfx950:O2 --block 1 --arg bf16=0x3fc0 --arg bf16=0x3f83 --arg bf16=0x2b80 --arg bf16[1]
; A bfloat fused multiply-add is rounded to float first, so a tiny addend no longer breaks the tie.
; verdict: miscompile
; affects: 22.1.8 23.1.3
; disputed: LangRef, Floating-Point Semantics: correct rounding is promised for half, float, double and fp128, and bfloat is not among them.
; right: 3=0x3fc5
; wrong: 3=0x3fc4

define amdgpu_kernel void @kernel(bfloat %x, bfloat %y, bfloat %tiny, ptr addrspace(1) %out) {
  %sum = call bfloat @llvm.fma.bf16(bfloat %x, bfloat %y, bfloat %tiny)
  store bfloat %sum, ptr addrspace(1) %out, align 2
  ret void
}

declare bfloat @llvm.fma.bf16(bfloat, bfloat, bfloat)
