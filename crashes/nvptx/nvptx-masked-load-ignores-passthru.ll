; lanesmith: -t nvptx:sm_90:O2 --block 1 --arg u32[2]=1,2 --arg u32[1]
; A masked load becomes a whole load, so an element that is masked off comes from memory and not from the pass-through operand.
; verdict: miscompile
; affects: 22.1.8 23.1.3
; right: 1=0x00000007
; wrong: 1=0x00000002

define ptx_kernel void @kernel(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %pair = call <2 x i32> @llvm.masked.load.v2i32.p1(ptr addrspace(1) align 8 %in, <2 x i1> <i1 true, i1 false>, <2 x i32> <i32 7, i32 7>)
  %second = extractelement <2 x i32> %pair, i32 1
  store i32 %second, ptr addrspace(1) %out, align 4
  ret void
}

declare <2 x i32> @llvm.masked.load.v2i32.p1(ptr addrspace(1), <2 x i1>, <2 x i32>)
