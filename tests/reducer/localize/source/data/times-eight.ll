; lanesmith: --block 1 --arg u32[1]=5 --arg u32[1]
define void @kernel(ptr %in, ptr %out) {
  %x = load i32, ptr %in, align 4
  %y = mul i32 %x, 8
  store i32 %y, ptr %out, align 4
  ret void
}
