; lanesmith: --block 1 --arg u32[1] --arg u32=5
; crashes/ptxas/bfe-start-32.ptx as IR.
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @kernel(ptr addrspace(1) %out, i32 %x) {
  %field = call i32 asm "bfe.s32 $0, $1, 32, 8;", "=r,r"(i32 %x)
  store i32 %field, ptr addrspace(1) %out, align 4
  ret void
}
