; lanesmith: -t nvvm:sm_100:O3 --block 1 --arg f32=4097 --arg f32=4097 --arg u32[1]
; A negated product without contract is fused into a sum that has it, even with -fma=0.
; verdict: miscompile
; affects: 13.0.88 13.2.51 13.5.79
; control: nvvm:sm_100:O0
; right: 2=0x40000000
; wrong: 2=0x3f800000
define ptx_kernel void @kernel(float %x, float %y, ptr addrspace(1) %out) {
  %strict = fmul float %x, %y
  %negated = fneg float %strict
  %sum = fadd contract float %negated, 16785410.0
  store float %sum, ptr addrspace(1) %out, align 4
  ret void
}
