; lanesmith: -t x86:x86-64-v3:O2 --block 1 --arg f32=1 --arg u32[1]
; InstCombine turns C1 - (x + C2) into (C1 - C2) - x when only the difference has reassoc.
; verdict: miscompile
; affects: 19.1.7 22.1.8 23.1.3
; control: x86:x86-64-v3:O0
; right: 1=0x4b800000
; wrong: 1=0x4b7fffff

define void @kernel(float %x, ptr %out) {
  %sum = fadd float %x, 16777216.0
  %difference = fsub reassoc nsz float 33554432.0, %sum
  store float %difference, ptr %out, align 4
  ret void
}
