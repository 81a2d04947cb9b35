; lanesmith: -t nvvm:sm_100:O3 --block 1 --arg u16[2]=2,4 --arg u64[2]
; A <3 x i32> is widened to four elements and read as an i96, and its zero extension keeps the fourth, which is never written.
; verdict: miscompile
; affects: 13.2.51 13.5.79
; control: nvvm:sm_100:O0
; right: 1=0x0000000000000004,0x0000000000000004
define ptx_kernel void @kernel(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %pair = load <2 x i16>, ptr addrspace(1) %in, align 4
  %masked = and <2 x i16> %pair, <i16 -2, i16 0>
  %three = shufflevector <2 x i16> %masked, <2 x i16> poison, <3 x i32> <i32 0, i32 1, i32 0>
  %wide = sext <3 x i16> %three to <3 x i32>
  %doubled = add <3 x i32> %wide, %wide
  %packed = bitcast <3 x i32> %doubled to i96
  %result = zext i96 %packed to i128
  store i128 %result, ptr addrspace(1) %out, align 16
  ret void
}
