; lanesmith: -t nvvm:sm_100:O3 --block 1 --arg f32=4097 --arg f32=-16785408 --arg f32[1]
; The product rounds to 16785408, so the sum is 0. Fused, it is 1.
define ptx_kernel void @kernel(float %x, float %y, ptr addrspace(1) %out) {
  %square = fmul float %x, %x
  %sum = fadd float %square, %y
  store float %sum, ptr addrspace(1) %out, align 4
  ret void
}
