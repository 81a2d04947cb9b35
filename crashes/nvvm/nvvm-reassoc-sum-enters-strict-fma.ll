; lanesmith: -t nvvm:sm_100:O3 --block 1 --arg f32=4097 --arg f32=4097 --arg f32=-4096 --arg f32=4098 --arg f32=2 --arg u32[1]
; fma(a, b, c * d) + e becomes fma(a, b, fma(c, d, e)) when only the sum has reassoc and contract.
; verdict: miscompile
; affects: 13.0.88 13.2.51 13.5.79
; control: nvvm:sm_100:O0
; right: 5=0x40000000
; wrong: 5=0x40800000
define ptx_kernel void @kernel(float %c, float %d, float %a, float %b, float %e, ptr addrspace(1) %out) {
  %product = fmul float %c, %d
  %strict = call float @llvm.fma.f32(float %a, float %b, float %product)
  %loose = fadd reassoc contract float %strict, %e
  store float %loose, ptr addrspace(1) %out, align 4
  ret void
}

declare float @llvm.fma.f32(float, float, float)
