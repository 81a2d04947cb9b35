define <4 x i32> @f(<4 x i32> %v, i1 %b, i24 signext %n, <4 x i8> %m, i128 %w) {
  %keep = trunc <4 x i8> %m to <4 x i1>
  %kept = select <4 x i1> %keep, <4 x i32> %v, <4 x i32> zeroinitializer
  %wide = sext i24 %n to i32
  %high = lshr i128 %w, 64
  %narrow = trunc i128 %high to i32
  %first = select i1 %b, i32 %wide, i32 %narrow
  %result = insertelement <4 x i32> %kept, i32 %first, i32 0
  ret <4 x i32> %result
}
