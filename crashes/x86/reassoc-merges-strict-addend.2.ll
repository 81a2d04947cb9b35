; lanesmith: -t x86:x86-64-v3:O2 --block 1 --arg f32[1] --arg f32=0x3f3194f7
; A form of reassoc-merges-strict-addend, as a campaign reduced it.
; verdict: miscompile
; affects: 19.1.7 22.1.8 23.1.3
; right: 0=0x416b3950

define void @kernel(ptr %out, float %in) {
b0:
  %v2 = fsub float %in, 0xC000000000000000
  %v3 = fadd reassoc nsz arcp contract afn float %v2, 0x4028040000000000
  store float %v3, ptr %out, align 4
  ret void
}
