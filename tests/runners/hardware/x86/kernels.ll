; Kernels for test_runner.c.

define void @add(ptr %in, ptr %out, i32 %amount) {
  %value = load i32, ptr %in
  %sum = add i32 %value, %amount
  store i32 %sum, ptr %out
  ret void
}

@counter = internal global i32 5
@zeroed = global i32 0

define void @count(ptr %out) {
  %counter = atomicrmw add ptr @counter, i32 1 monotonic
  %zeroed = atomicrmw add ptr @zeroed, i32 2 monotonic
  %pair.0 = insertelement <2 x i32> poison, i32 %counter, i32 0
  %pair = insertelement <2 x i32> %pair.0, i32 %zeroed, i32 1
  store <2 x i32> %pair, ptr %out
  ret void
}

define void @extend(ptr %out, i8 signext %signed, i16 zeroext %unsigned) {
  %first = sext i8 %signed to i32
  %second = zext i16 %unsigned to i32
  %next = getelementptr i32, ptr %out, i32 1
  store i32 %first, ptr %out
  store i32 %second, ptr %next
  ret void
}

; Writes to its copy of the struct, which the next thread must not see.
define void @by_value(ptr %out, ptr byval({i8, i32, ptr}) %first, ptr byval({i16}) %second, i32 %last) {
  %word.at = getelementptr {i8, i32, ptr}, ptr %first, i32 0, i32 1
  %pointer.at = getelementptr {i8, i32, ptr}, ptr %first, i32 0, i32 2
  %word = load i32, ptr %word.at
  %pointer = load ptr, ptr %pointer.at
  %short = load i16, ptr %second
  %wide = zext i16 %short to i32
  %sum = add i32 %wide, %last
  store i32 %word, ptr %pointer
  store i32 %sum, ptr %out
  store volatile i32 0, ptr %word.at
  ret void
}

; Needs compiler-rt, libgcc, libm and libatomic, in that order.
define void @libraries(ptr %out, float %single, half %small, double %double) {
  %brain = fptrunc float %single to bfloat
  store bfloat %brain, ptr %out
  %whole = fptosi half %small to i128
  %back = sitofp i128 %whole to half
  %at.1 = getelementptr i32, ptr %out, i32 1
  store half %back, ptr %at.1
  %rest = frem double %double, 4.0
  %at.2 = getelementptr i32, ptr %out, i32 2
  store double %rest, ptr %at.2
  %at.4 = getelementptr i32, ptr %out, i32 4
  %old = atomicrmw add ptr %at.4, i128 18446744073709551617 seq_cst, align 16
  ret void
}

define void @store_at(ptr %out, i64 %offset) {
  %at = getelementptr i8, ptr %out, i64 %offset
  store i8 1, ptr %at
  ret void
}

define void @aligned_store(ptr %out) {
  store volatile <4 x i32> <i32 1, i32 2, i32 3, i32 4>, ptr %out, align 16
  ret void
}

define void @divide(ptr %out, i32 %by) {
  %quotient = udiv i32 7, %by
  store i32 %quotient, ptr %out
  ret void
}

declare void @llvm.trap()

define void @trap() {
  call void @llvm.trap()
  unreachable
}

define void @spin() {
  br label %again
again:
  br label %again
}

declare void @nowhere_defined()

define void @call_nowhere() {
  call void @nowhere_defined()
  ret void
}

; An instruction of the Xeon Phi's alone, so no host has it.
define void @foreign_instruction() {
  call void asm sideeffect "vexp2ps %zmm0, %zmm0", ""()
  ret void
}

declare i32 @mkdir(ptr, i32)

define void @make_folder(ptr %path) {
  call i32 @mkdir(ptr %path, i32 448)
  ret void
}

declare void @llvm.set.rounding(i32)

define void @round_upwards() {
  call void @llvm.set.rounding(i32 2)
  ret void
}

define void @add_floats(ptr %out, float %a, float %b) {
  %sum = fadd float %a, %b
  store float %sum, ptr %out
  ret void
}
