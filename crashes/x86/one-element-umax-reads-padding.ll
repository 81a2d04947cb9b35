; lanesmith: -t x86:x86-64-v3:O0 --block 1 --arg u32=0xff000000 --arg u32[1]
; An unsigned maximum of a <1 x i31> from another block compares all 32 bits of its register.
; verdict: miscompile
; affects: 19.1.7 22.1.8 23.1.3
; right: 1=0x7fc00000
; wrong: 1=0x7f000000

define void @kernel(i32 %word, ptr %out) {
entry:
  %narrow = trunc i32 %word to i31
  %x = bitcast i31 %narrow to <1 x i31>
  br i1 true, label %raise, label %done

raise:
  %raised = call <1 x i31> @llvm.umax.v1i31(<1 x i31> %x, <1 x i31> <i31 -4194304>)
  br label %done

done:
  %most = phi <1 x i31> [ %x, %entry ], [ %raised, %raise ]
  %result = zext <1 x i31> %most to <1 x i32>
  store <1 x i32> %result, ptr %out, align 4
  ret void
}

declare <1 x i31> @llvm.umax.v1i31(<1 x i31>, <1 x i31>)
