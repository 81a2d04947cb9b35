; Kernels for test_trace.c. Each takes one buffer.

define void @locked(ptr %cells) {
  %short = getelementptr i8, ptr %cells, i32 2
  %word = getelementptr i8, ptr %cells, i32 4
  %long = getelementptr i8, ptr %cells, i32 8
  %wide = getelementptr i8, ptr %cells, i32 16
  atomicrmw add ptr %cells, i8 3 seq_cst
  atomicrmw xor ptr %short, i16 5 seq_cst
  atomicrmw xchg ptr %word, i32 7 seq_cst
  cmpxchg ptr %long, i64 0, i64 9 seq_cst seq_cst
  cmpxchg ptr %wide, i128 0, i128 11 seq_cst seq_cst
  ret void
}

define void @unlocked(ptr %cells) {
  call void asm sideeffect "addl $$2, 4($0)\0A cmpw $$0, 2($0)\0A xorq 8($0), %rcx\0A cmpxchgb %cl, 1($0)\0A movups %xmm0, 16($0)", "{rdi},~{rax},~{rcx},~{memory}"(ptr %cells)
  ret void
}

define void @addressing(ptr %cells) {
  call void asm sideeffect "movl $$3, %ecx\0A movb $$1, -2($0,%rcx,4)\0A leaq 20($0), %r13\0A movq (%r13), %r13\0A movw %cx, ($0,%rcx)", "{rdi},~{rcx},~{r13},~{memory}"(ptr %cells)
  ret void
}

define void @unsized(ptr %cells) {
  call void asm sideeffect "movq $0, %rdi\0A movb $$0xee, %al\0A movl $$3, %ecx\0A stosb\0A rep stosb\0A maskmovdqu %xmm8, %xmm9\0A movb %al, 4(%rdi)", "{rsi},~{rdi},~{rax},~{rcx},~{memory}"(ptr %cells)
  ret void
}

; The store starts on the page before the cell's.
define void @straddle(ptr %cells) {
  %at = getelementptr i8, ptr %cells, i32 4092
  store volatile i32 1, ptr %cells
  store volatile i64 2, ptr %at, align 4
  ret void
}

define void @repeat(ptr %cells, i32 %times) {
entry:
  br label %again
again:
  %done = phi i32 [0, %entry], [%next, %again]
  atomicrmw add ptr %cells, i32 1 monotonic
  %next = add i32 %done, 1
  %more = icmp ne i32 %next, %times
  br i1 %more, label %again, label %end
end:
  ret void
}
