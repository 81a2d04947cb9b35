; lanesmith: -t x86:x86-64:O2 --arg u64[4]=rand:1 --arg u64[2]
; 128-bit and odd-width integers.

define void @kernel(ptr %in, ptr %out) {
entry:
  %a = load i128, ptr %in, align 8
  %b.at = getelementptr i128, ptr %in, i32 1
  %b = load i128, ptr %b.at, align 8
  %product = mul i128 %a, %b
  %turned = call i128 @llvm.fshl.i128(i128 %product, i128 %a, i128 %b)
  %a37 = trunc i128 %a to i37
  %b37 = trunc i128 %b to i37
  %limited = call i37 @llvm.ssub.sat.i37(i37 %a37, i37 %b37)
  %extended = sext i37 %limited to i128
  %result = add i128 %turned, %extended
  store i128 %result, ptr %out, align 8
  ret void
}

declare i128 @llvm.fshl.i128(i128, i128, i128)
declare i37 @llvm.ssub.sat.i37(i37, i37)
