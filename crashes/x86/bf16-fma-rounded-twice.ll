; lanesmith: -t x86:x86-64-v3:O2 --block 1 --arg u32[3]=0x00003fc0,0x00003f83,0x00002b80 --arg u32[1]
; A bfloat fused multiply-add is rounded to float first, so a tiny addend no longer breaks the tie.
; verdict: miscompile
; affects: 19.1.7 22.1.8 23.1.3
; disputed: LangRef, Floating-Point Semantics: correct rounding is promised for half, float, double and fp128, and bfloat is not among them.
; right: 1=0x00003fc5
; wrong: 1=0x00003fc4
declare bfloat @llvm.fma.bf16(bfloat, bfloat, bfloat)

define void @kernel(ptr %in, ptr %out) {
  %weight.at = getelementptr inbounds i32, ptr %in, i64 1
  %bias.at = getelementptr inbounds i32, ptr %in, i64 2
  %sample = load bfloat, ptr %in, align 4
  %weight = load bfloat, ptr %weight.at, align 4
  %bias = load bfloat, ptr %bias.at, align 4
  %sum = call bfloat @llvm.fma.bf16(bfloat %sample, bfloat %weight, bfloat %bias)
  store bfloat %sum, ptr %out, align 4
  ret void
}
