; lanesmith: -t x86:x86-64-v3:O2 --block 1 --arg f32=1 --arg u32[1]
; InstCombine turns (x + C1) + C2 into x + (C1 + C2) when only the outer sum has reassoc.
; verdict: miscompile
; affects: 19.1.7 22.1.8 23.1.3
; right: 1=0x40000000
; wrong: 1=0x40400000

define void @kernel(float %x, ptr %out) {
  %inner = fadd float %x, 16777216.0
  %outer = fadd reassoc nsz float %inner, -16777214.0
  store float %outer, ptr %out, align 4
  ret void
}
