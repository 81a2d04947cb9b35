; lanesmith: -t x86:x86-64-v3:O2:noopt --block 1 --arg u16[8]=1,2,3,4,5,6,7,8 --arg u16[3]
; A vector funnel shift gives -1 in every element if its counts are all 0, and that is found only during instruction selection.
; verdict: miscompile
; affects: 19.1.7 22.1.8 23.1.3
; right: 1=0x0001,0x0001,0x0001
; wrong: 1=0xffff,0xffff,0xffff

define void @kernel(ptr %in, ptr %out) {
  %x = load <8 x i16>, ptr %in, align 16
  %zeros = call <8 x i16> @llvm.ssub.sat.v8i16(<8 x i16> %x, <8 x i16> %x)
  %counts = shufflevector <8 x i16> %zeros, <8 x i16> poison, <3 x i32> <i32 0, i32 3, i32 4>
  %shifted = call <3 x i16> @llvm.fshr.v3i16(<3 x i16> zeroinitializer, <3 x i16> <i16 1, i16 1, i16 1>, <3 x i16> %counts)
  store <3 x i16> %shifted, ptr %out, align 8
  ret void
}

declare <8 x i16> @llvm.ssub.sat.v8i16(<8 x i16>, <8 x i16>)
declare <3 x i16> @llvm.fshr.v3i16(<3 x i16>, <3 x i16>, <3 x i16>)
