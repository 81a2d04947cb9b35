; lanesmith: -t nvvm:sm_100:O3 --block 1 --arg f32=0x71800000 --arg f32=0x0d800000 --arg u32[1]
; A float remainder is computed from a rounded quotient, so 2^100 modulo 2^-100 is infinite.
; verdict: miscompile
; affects: 13.0.88 13.2.51 13.5.79
; right: 2=0x00000000
; wrong: 2=0xff800000
define ptx_kernel void @kernel(float %x, float %y, ptr addrspace(1) %out) {
  %rest = frem float %x, %y
  store float %rest, ptr addrspace(1) %out, align 4
  ret void
}
