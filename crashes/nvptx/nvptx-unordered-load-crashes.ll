; lanesmith: -t nvptx:sm_90:O2 --block 1 --arg u32[1]=7 --arg u32[1]
; Instruction selection crashes on an unordered atomic load through a noalias parameter that the kernel never writes.
; verdict: compiler-crash
; affects: 22.1.8 23.1.3
; message: NVPTX DAG->DAG Pattern Instruction Selection

define ptx_kernel void @kernel(ptr addrspace(1) noalias %in, ptr addrspace(1) %out) {
  %value = load atomic i32, ptr addrspace(1) %in unordered, align 4
  store i32 %value, ptr addrspace(1) %out, align 4
  ret void
}
