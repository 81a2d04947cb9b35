; lanesmith: -t nvvm:sm_100:O3 --block 1 --arg f32=1 --arg u32[1]
; (x + C1) + C2 becomes x + (C1 + C2) when only the outer sum has reassoc; so too for products.
; verdict: miscompile
; affects: 13.0.88 13.2.51 13.5.79
; control: nvvm:sm_100:O0
; right: 1=0x40000000
; wrong: 1=0x40400000
define ptx_kernel void @kernel(float %x, ptr addrspace(1) %out) {
  %strict = fadd float %x, 16777216.0
  %loose = fadd reassoc nsz float %strict, -16777214.0
  store float %loose, ptr addrspace(1) %out, align 4
  ret void
}
