; lanesmith: -t x86:x86-64-v3:O2 --block 1 --arg u32[1]=0x38404900 --arg u32[1]
; A float product of two bfloat values that is rounded to half is instead computed in half, where one factor overflows.
; verdict: miscompile
; affects: 19.1.7 22.1.8 23.1.3
; right: 1=0x00004e00
; wrong: 1=0x00007c00
define void @kernel(ptr %in, ptr %out) {
  %small.at = getelementptr inbounds i16, ptr %in, i64 1
  %big = load bfloat, ptr %in, align 2
  %small = load bfloat, ptr %small.at, align 2
  %big.f = fpext bfloat %big to float
  %small.f = fpext bfloat %small to float
  %product = fmul float %big.f, %small.f
  %narrow = fptrunc float %product to half
  store half %narrow, ptr %out, align 2
  ret void
}
