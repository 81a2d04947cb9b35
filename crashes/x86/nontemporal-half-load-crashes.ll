; lanesmith: -t x86:x86-64-v3:O2 --block 1 --arg bf16[1]=1 --arg u32=2 --arg u32[1]
; Instruction selection crashes on a nontemporal load of half or bfloat whose value is widened.
; verdict: compiler-crash
; affects: 19.1.7 22.1.8
; fixed-in: 23.1.3
; message: X86 DAG->DAG Instruction Selection

define void @kernel(ptr %in, i32 %base, ptr %out) {
  %x = load bfloat, ptr %in, align 2, !nontemporal !{i32 1}
  %bits = bitcast bfloat %x to i16
  %wide = zext i16 %bits to i32
  %result = add i32 %base, %wide
  store i32 %result, ptr %out, align 4
  ret void
}
