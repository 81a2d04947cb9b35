; lanesmith: -t nvptx:sm_100:O2 --block 1 --arg u32[2]=0x80000000,0x80000000 --arg u32[2]
; InstCombine turns a funnel shift whose high part is zero into a shift right, which is by 32 for an element whose count is 0.
; verdict: miscompile
; affects: 22.1.8 23.1.3
; right: 1=0x00000001,0x00000000
; wrong: 1=0x00000001,0x4bd86cd7
define ptx_kernel void @kernel(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %low = load <2 x i32>, ptr addrspace(1) %in, align 8
  %carried = call <2 x i32> @llvm.fshl.v2i32(<2 x i32> zeroinitializer, <2 x i32> %low, <2 x i32> <i32 1, i32 0>)
  store <2 x i32> %carried, ptr addrspace(1) %out, align 8
  ret void
}
