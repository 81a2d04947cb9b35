; lanesmith: -t nvptx:sm_90:O2 --block 1 --arg u16[4]=2,4,6,8 --arg u64[1]
; A <3 x i16> is widened to four elements and read as an i48, and its zero extension keeps the fourth, which is never written.
; verdict: miscompile
; affects: 22.1.8 23.1.3
; right: 1=0x0000000100040003

define ptx_kernel void @kernel(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %four = load <4 x i16>, ptr addrspace(1) %in, align 8
  %three = shufflevector <4 x i16> %four, <4 x i16> poison, <3 x i32> <i32 2, i32 3, i32 0>
  %floats = sitofp <3 x i16> %three to <3 x float>
  %sizes = call <3 x float> @llvm.fabs.v3f32(<3 x float> %floats)
  %whole = fptoui <3 x float> %sizes to <3 x i16>
  %halved = ashr <3 x i16> %whole, <i16 1, i16 1, i16 1>
  %packed = bitcast <3 x i16> %halved to i48
  %result = zext i48 %packed to i64
  store i64 %result, ptr addrspace(1) %out, align 8
  ret void
}

declare <3 x float> @llvm.fabs.v3f32(<3 x float>)
