; lanesmith: -t x86:x86-64-v3:O2 --block 1 --arg u64[4]
; opt folds a bitcast of a constant from <6 x i32> to <4 x i48> as if each element became one of the result's.
; verdict: miscompile
; affects: 19.1.7 22.1.8
; fixed-in: 23.1.3
; right: 0=0x0000000200000001,0x0000000000030000,0x0000000500000004,0x0000000000060000
; wrong: 0=0x0000000000000001,0x0000000000000002,0x0000000000000003,0x0000000000000004

define void @kernel(ptr %out) {
  %triples = bitcast <6 x i32> <i32 1, i32 2, i32 3, i32 4, i32 5, i32 6> to <4 x i48>
  %result = zext <4 x i48> %triples to <4 x i64>
  store <4 x i64> %result, ptr %out, align 8
  ret void
}
