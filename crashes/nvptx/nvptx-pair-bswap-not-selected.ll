; lanesmith: -t nvptx:sm_100:O2 --block 1 --arg u32[2]=1,2 --arg u32[2]
; From sm_100 on, <2 x i32> is a legal type, but its byte swap is neither expanded nor selected.
; verdict: compiler-crash
; affects: 22.1.8 23.1.3
; message: v2i32 = bswap

define ptx_kernel void @kernel(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %pair = load <2 x i32>, ptr addrspace(1) %in, align 8
  %swapped = call <2 x i32> @llvm.bswap.v2i32(<2 x i32> %pair)
  store <2 x i32> %swapped, ptr addrspace(1) %out, align 8
  ret void
}

declare <2 x i32> @llvm.bswap.v2i32(<2 x i32>)
