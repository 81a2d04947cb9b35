@count = global i32 3
@steps = global [3 x i16] [i16 1, i16 2, i16 3]
@hidden = internal global i32 9

define i32 @unused(i32 %x) {
  ret i32 %x
}

define i32 @main() {
  %old = load i32, ptr @count
  %more = load i32, ptr @hidden
  %new = add i32 %old, %more
  store i32 %new, ptr @count
  store i16 7, ptr getelementptr (i16, ptr @steps, i64 1)
  ret i32 %old
}
