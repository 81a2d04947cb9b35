; lanesmith: -t nvptx:sm_90:O2 --block 1 --arg u32[4]
; A seq_cst store of 128 bits reaches the PTX printer with an ordering that it refuses.
; verdict: compiler-crash
; affects: 22.1.8 23.1.3
; message: does not support "seq_cst" ordering

define ptx_kernel void @kernel(ptr addrspace(1) %out) {
  store atomic i128 7, ptr addrspace(1) %out syncscope("device") seq_cst, align 16
  ret void
}
