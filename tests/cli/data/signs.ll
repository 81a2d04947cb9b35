declare i32 @llvm.vector.reduce.mul.v5i32(<5 x i32>)

define i32 @signs(<5 x i32> %scores, i32 %bias) {
  %under = icmp ult <5 x i32> %scores, <i32 10, i32 20, i32 30, i32 100, i32 70>
  %signs = sext <5 x i1> %under to <5 x i32>
  %product = call i32 @llvm.vector.reduce.mul.v5i32(<5 x i32> %signs)
  %scaled = mul i32 %bias, 3
  %biased = add i32 %product, %scaled
  ret i32 %biased
}
