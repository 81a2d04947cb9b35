; lanesmith: -t x86:x86-64-v3:O2 --block 1 --arg u32=1 --arg f32[1]
; instcombine takes a conversion to half to be exact if the integer has few significant bits, and so loses its overflow to infinity.
; verdict: miscompile
; affects: 19.1.7 22.1.8 23.1.3
; right: 1=0x7f800000
; wrong: 1=0x4b800000

define void @kernel(i32 %n, ptr %out) {
  %large = shl i32 %n, 24
  %short = sitofp i32 %large to half
  %result = fpext half %short to float
  store float %result, ptr %out, align 4
  ret void
}
