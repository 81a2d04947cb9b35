; lanesmith: -t nvptx:sm_90:O2 --block 1 --arg u8[4]=7 --arg u32[1]
; Instruction selection crashes on an unordered atomic load of a byte through a noalias parameter that the kernel never writes.
; verdict: compiler-crash
; affects: 23.1.3
; message: NVPTX DAG->DAG Pattern Instruction Selection

define ptx_kernel void @kernel(ptr addrspace(1) noalias %in, ptr addrspace(1) %out) {
  %byte = load atomic i8, ptr addrspace(1) %in unordered, align 1
  %result = zext i8 %byte to i32
  store i32 %result, ptr addrspace(1) %out, align 4
  ret void
}
