; lanesmith: -t x86:x86-64-v3:O2 --block 1 --arg f32=0x3f959c6a --arg f32[1]
define void @kernel(float %in, ptr %out) {
  %strict = fadd float 0x401921FB60000000, %in
  %sum = fadd reassoc nsz float %strict, 0x4049A785A0000000
  store float %sum, ptr %out, align 4
  ret void
}
