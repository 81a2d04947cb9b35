; lanesmith: -t nvvm:sm_100:O3 --block 1 --arg u8[2]=1,2 --arg u64[1]
; A <3 x i16> is widened to four elements and read as an i48, and its zero extension keeps the fourth, which is never written.
; verdict: miscompile
; affects: 13.0.88 13.2.51 13.5.79
; control: nvvm:sm_100:O0
; right: 1=0x0000008000800000
define ptx_kernel void @kernel(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %pair = load <2 x i8>, ptr addrspace(1) %in, align 2
  %masked = mul <2 x i8> %pair, <i8 1, i8 0>
  %three = shufflevector <2 x i8> %masked, <2 x i8> poison, <3 x i32> <i32 1, i32 0, i32 0>
  %wide = zext <3 x i8> %three to <3 x i16>
  %scaled = mul <3 x i16> %wide, <i16 1, i16 128, i16 128>
  %packed = bitcast <3 x i16> %scaled to i48
  %result = zext i48 %packed to i64
  store i64 %result, ptr addrspace(1) %out, align 8
  ret void
}
