; lanesmith: -t x86:x86-64-v3:O2 --block 1 --arg bf16[1]=0x9f81 --arg u32[1]
; A form of bf16-sign-bit-folded-to-zero, as a campaign reduced it.
; verdict: miscompile
; affects: 19.1.7 22.1.8
; fixed-in: 23.1.3
; right: 1=0x00008000
target triple = "x86_64-unknown-linux-gnu"

define void @kernel(ptr %in, ptr %out) {
b0:
  %v2 = load bfloat, ptr %in, align 2
  %v3 = call bfloat @llvm.copysign.bf16(bfloat 0xR0000, bfloat %v2)
  %v4 = bitcast bfloat %v3 to i16
  %v5 = zext i16 %v4 to i32
  store i32 %v5, ptr %out, align 4
  ret void
}

declare bfloat @llvm.copysign.bf16(bfloat, bfloat)
