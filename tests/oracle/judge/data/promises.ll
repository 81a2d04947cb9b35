; lanesmith: --arg u32[2]=1,2 --arg ptr=0
@cell = internal global i32 0

define void @typed(ptr %a, ptr %b) {
  store i32 5, ptr %a, !tbaa !3
  store float 1.0, ptr %b, !tbaa !4
  %seen = load i32, ptr %a, !tbaa !3
  %next = getelementptr i32, ptr %a, i32 1
  store i32 %seen, ptr %next
  ret void
}

define internal void @writes(ptr %a) noinline nounwind willreturn memory(none) {
  store i32 9, ptr %a
  ret void
}

define void @pure(ptr %a, ptr %b) {
  call void @writes(ptr %a)
  ret void
}

define i32 @overlaps(ptr noalias %a) noinline {
  store i32 5, ptr %a
  store i32 6, ptr @cell
  %seen = load i32, ptr %a
  ret i32 %seen
}

define void @apart(ptr %a, ptr %b) {
  %seen = call i32 @overlaps(ptr @cell)
  store i32 %seen, ptr %a
  ret void
}

define void @sized(ptr dereferenceable(16) %a, ptr %b) {
  ret void
}

!0 = !{!"root"}
!1 = !{!"int", !0, i64 0}
!2 = !{!"float", !0, i64 0}
!3 = !{!1, !1, i64 0}
!4 = !{!2, !2, i64 0}
