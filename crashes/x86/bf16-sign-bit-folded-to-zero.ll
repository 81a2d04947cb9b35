; lanesmith: -t x86:x86-64-v3:O2 --block 1 --arg bf16=1 --arg u16[1]
; Where only the sign bit of a bfloat is used, instruction selection takes it to be 0.
; verdict: miscompile
; affects: 19.1.7 22.1.8
; fixed-in: 23.1.3
; right: 1=0x8000
; wrong: 1=0x0000

define void @kernel(bfloat %x, ptr %out) {
  %negated = fneg bfloat %x
  %bits = bitcast bfloat %negated to i16
  %sign = and i16 %bits, -32768
  store i16 %sign, ptr %out, align 2
  ret void
}
