; lanesmith: -t x86:x86-64-v3:O0 --block 1 --arg u64[2]=1,2 --arg u64[2]
; The type legaliser cannot scalarise the sum of a <1 x i128> with itself.
; verdict: compiler-crash
; affects: 22.1.8
; message: Do not know how to scalarize the result

define void @kernel(ptr %in, ptr %out) {
  %x = load <1 x i128>, ptr %in, align 16
  %twice = add <1 x i128> %x, %x
  store <1 x i128> %twice, ptr %out, align 16
  ret void
}
