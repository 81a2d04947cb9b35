; lanesmith: -t nvptx:sm_90:O2 --block 1 --arg f16[1] --arg f16=0xcb8a
; A form of nvptx-remainder-inexact, as a campaign reduced it.
; verdict: miscompile
; affects: 19.1.7 22.1.8 23.1.3
; right: 0=0x8000
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @kernel(ptr addrspace(1) %out, half %in) {
b0:
  %v2 = frem half %in, %in
  store half %v2, ptr addrspace(1) %out, align 2
  ret void
}
