; lanesmith: --arg u32=0x3fc00000 --arg u8=0xfe --arg i16=-1 --arg f32=2 --arg u32[4]
define void @kernel(float %real, i8 signext %signed, i16 zeroext %unsigned, i32 %bits, ptr %out) {
  %wide.signed = sext i8 %signed to i32
  %wide.unsigned = zext i16 %unsigned to i32
  %second = getelementptr i32, ptr %out, i32 1
  %third = getelementptr i32, ptr %out, i32 2
  %fourth = getelementptr i32, ptr %out, i32 3
  store float %real, ptr %out
  store i32 %wide.signed, ptr %second
  store i32 %wide.unsigned, ptr %third
  store i32 %bits, ptr %fourth
  ret void
}
