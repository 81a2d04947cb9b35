; lanesmith: --block 1 --arg u32[8] --arg i8=-2 --arg f32=1.5 --arg struct:u32=7/ptr=4+4 --arg u32[2]=1,9 --arg null --arg u32=11 --arg u32=12 --arg u32=13
define void @kernel(ptr %out, i8 signext %small, float %real, ptr byval({i32, ptr}) %pair, ptr %table,
                    ptr %none, i32 %fifth, i32 %sixth, i32 %stacked) {
  store i32 1234, ptr %out, align 4
  %wide = sext i8 %small to i32
  %at1 = getelementptr i32, ptr %out, i64 1
  store volatile i32 %wide, ptr %at1
  %at2 = getelementptr i32, ptr %out, i64 2
  store volatile float %real, ptr %at2
  %first = load i32, ptr %pair
  %at3 = getelementptr i32, ptr %out, i64 3
  store volatile i32 %first, ptr %at3
  %second.at = getelementptr i8, ptr %pair, i64 8
  %second = load ptr, ptr %second.at
  %entry = load i32, ptr %second
  %at4 = getelementptr i32, ptr %out, i64 4
  store volatile i32 %entry, ptr %at4
  %at5 = getelementptr i32, ptr %out, i64 5
  store volatile i32 %sixth, ptr %at5
  %at6 = getelementptr i32, ptr %out, i64 6
  store volatile i32 %stacked, ptr %at6
  ret void
}
