; lanesmith: -t x86:x86-64-v3:O2 --block 1 --arg f16=0xb1dd --arg f16=0x3c51 --arg u16[1]
; InstCombine gives a negated difference the reassoc flag of the sum that uses it, and the two are then regrouped.
; verdict: miscompile
; affects: 19.1.7 22.1.8 23.1.3
; control: x86:x86-64-v3:O0
; right: 2=0x50a8
; wrong: 2=0x50a9

define void @kernel(half %a, half %b, ptr %out) {
  %difference = fsub half %a, %b
  %negated = fneg half %difference
  %sum = fadd reassoc nsz half %negated, 36.0
  store half %sum, ptr %out, align 2
  ret void
}
