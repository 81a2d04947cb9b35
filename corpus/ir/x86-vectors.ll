; lanesmith: -t x86:x86-64:O2 --arg u8[32]=rand:1 --arg u32[3]
; Absolute differences of bytes, through an unaligned load, a stack array and a reduction.

define void @kernel(ptr %in, ptr %out) {
entry:
  %array = alloca [16 x i8], align 16
  %a = load <16 x i8>, ptr %in, align 16
  %b.at = getelementptr i8, ptr %in, i32 3
  %b = load <16 x i8>, ptr %b.at, align 1
  %high = call <16 x i8> @llvm.umax.v16i8(<16 x i8> %a, <16 x i8> %b)
  %low = call <16 x i8> @llvm.umin.v16i8(<16 x i8> %a, <16 x i8> %b)
  %distances = sub nuw <16 x i8> %high, %low
  %wide = zext <16 x i8> %distances to <16 x i32>
  %total = call i32 @llvm.vector.reduce.add.v16i32(<16 x i32> %wide)
  store i32 %total, ptr %out
  store <16 x i8> %distances, ptr %array
  %offset = and i32 %total, 7
  %window.at = getelementptr inbounds i8, ptr %array, i32 %offset
  %window = load i64, ptr %window.at, align 1
  %rest = getelementptr i32, ptr %out, i32 1
  store i64 %window, ptr %rest, align 4
  ret void
}

declare <16 x i8> @llvm.umax.v16i8(<16 x i8>, <16 x i8>)
declare <16 x i8> @llvm.umin.v16i8(<16 x i8>, <16 x i8>)
declare i32 @llvm.vector.reduce.add.v16i32(<16 x i32>)
