; lanesmith: -t x86:x86-64-v3:O2 --block 1 --arg f32=0x41549669 --arg u32[1]
; A sum with reassoc and contract is moved inside an fma and fused with a product, though neither of those has the flags.
; verdict: miscompile
; affects: 19.1.7 22.1.8 23.1.3
; control: x86:x86-64-v3:O0
; right: 1=0x44827f43
; wrong: 1=0x44827f42
declare float @llvm.fma.f32(float, float, float)

define void @kernel(float %x, ptr %out) {
  %product = fmul float %x, 0.5
  %fused = call float @llvm.fma.f32(float 0.5, float 0x3FD5555560000000, float %product)
  %sum = fadd reassoc contract float %fused, 0x409034AAE0000000
  store float %sum, ptr %out, align 4
  ret void
}
