; lanesmith: -t x86:x86-64-v3:O2 --block 1 --arg u32=0 --arg u32[2]
; A vector rotate by unequal constants gives -1 for a known element whose count is 0.
; verdict: miscompile
; affects: 19.1.7 22.1.8 23.1.3
; right: 1=0x00000007,0x00000006
; wrong: 1=0xffffffff,0x00000006

define void @kernel(i32 %x, ptr %out) {
  %words = insertelement <4 x i32> <i32 7, i32 0, i32 12, i32 5>, i32 %x, i64 1
  %pairs = bitcast <4 x i32> %words to <2 x i64>
  %low = trunc <2 x i64> %pairs to <2 x i32>
  %rotated = call <2 x i32> @llvm.fshr.v2i32(<2 x i32> %low, <2 x i32> %low, <2 x i32> <i32 0, i32 1>)
  store <2 x i32> %rotated, ptr %out, align 8
  ret void
}

declare <2 x i32> @llvm.fshr.v2i32(<2 x i32>, <2 x i32>, <2 x i32>)
