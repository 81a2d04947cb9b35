; lanesmith: -t nvvm:sm_100:O3 --block 1 --arg f32=0x0 --arg u32[1]
; A select of x > -0.0 ? x : -0.0 becomes max.f32, which ranks +0.0 above -0.0, so +0.0 gives +0.0.
; verdict: miscompile
; affects: 13.0.88 13.2.51 13.5.79
; right: 1=0x80000000
; wrong: 1=0x00000000
define ptx_kernel void @kernel(float %x, ptr addrspace(1) %out) {
  %above = fcmp ogt float %x, -0.0
  %larger = select i1 %above, float %x, float -0.0
  store float %larger, ptr addrspace(1) %out, align 4
  ret void
}
