; lanesmith: -t nvptx:sm_90:O2 --block 1 --arg u32[1]=0x01ffffff --arg u32[1]
; An integer to float conversion that must round toward zero is emitted as round to nearest.
; verdict: miscompile
; affects: 19.1.7
; fixed-in: 22.1.8
; right: 1=0x4bffffff
; wrong: 1=0x4c000000
declare float @llvm.nvvm.ui2f.rz(i32)

define ptx_kernel void @kernel(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %bytes = load i32, ptr addrspace(1) %in, align 4
  %at.most = call float @llvm.nvvm.ui2f.rz(i32 %bytes)
  store float %at.most, ptr addrspace(1) %out, align 4
  ret void
}
