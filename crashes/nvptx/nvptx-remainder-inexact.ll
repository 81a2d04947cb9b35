; lanesmith: -t nvptx:sm_90:O2 --block 1 --arg u32[2]=0x4e800000,0x40400000 --arg u32[1]
; A float remainder is computed from a rounded quotient, so 2^30 modulo 3 is not 1.
; verdict: miscompile
; affects: 19.1.7 22.1.8 23.1.3
; right: 1=0x3f800000
; wrong: 1=0xc2000000
define ptx_kernel void @kernel(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %period.at = getelementptr inbounds i32, ptr addrspace(1) %in, i64 1
  %time = load float, ptr addrspace(1) %in, align 4
  %period = load float, ptr addrspace(1) %period.at, align 4
  %phase = frem float %time, %period
  store float %phase, ptr addrspace(1) %out, align 4
  ret void
}
