; lanesmith: -t x86:x86-64:O2 --arg u32[2]=rand:1 --arg u32[4]=7
; Atomic accesses of 8 to 64 bits, for the trace to compare.

define void @kernel(ptr %in, ptr %out) {
entry:
  %value = load atomic i64, ptr %in acquire, align 8
  store atomic i64 %value, ptr %out release, align 8
  %byte = trunc i64 %value to i8
  %byte.at = getelementptr i8, ptr %out, i32 8
  %old = atomicrmw nand ptr %byte.at, i8 %byte seq_cst
  %expected = zext i8 %old to i32
  %word = trunc i64 %value to i32
  %word.at = getelementptr i8, ptr %out, i32 12
  %outcome = cmpxchg ptr %word.at, i32 %expected, i32 %word acq_rel monotonic
  ret void
}
