; lanesmith: -t nvptx:sm_90:O2 --block 1 --arg u32[1]=1 --arg u16[2]
; A form of nvptx-masked-load-ignores-passthru, as a campaign reduced it.
; verdict: miscompile
; affects: 22.1.8 23.1.3
; right: 1=0x0000,0x0000
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @kernel(ptr addrspace(1) %in, ptr addrspace(1) %out) {
b0:
  %v2 = call <2 x i16> @llvm.masked.load.v2i16.p1(ptr addrspace(1) align 4 %in, <2 x i1> <i1 false, i1 true>, <2 x i16> zeroinitializer)
  store <2 x i16> %v2, ptr addrspace(1) %out, align 4
  ret void
}

declare <2 x i16> @llvm.masked.load.v2i16.p1(ptr addrspace(1), <2 x i1>, <2 x i16>)
