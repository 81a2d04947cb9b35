; lanesmith: -t x86:x86-64-v3:O2 --block 1 --arg u32[5]=3,14,15,92,65 --arg u32[1]
; The product of five sign-extended true comparisons comes out as 1 instead of -1.
; verdict: miscompile
; affects: 19.1.7 22.1.8
; fixed-in: 23.1.3
; right: 1=0x00000fff
; wrong: 1=0x00001001
declare i32 @llvm.vector.reduce.mul.v5i32(<5 x i32>)

define void @kernel(ptr %in, ptr %out) {
  %scores = load <5 x i32>, ptr %in, align 4
  %under = icmp ult <5 x i32> %scores, <i32 10, i32 20, i32 30, i32 100, i32 70>
  %signs = sext <5 x i1> %under to <5 x i32>
  %product = call i32 @llvm.vector.reduce.mul.v5i32(<5 x i32> %signs)
  %biased = add i32 %product, 4096
  store i32 %biased, ptr %out, align 4
  ret void
}
