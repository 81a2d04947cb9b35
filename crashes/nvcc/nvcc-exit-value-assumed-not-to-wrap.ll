; lanesmith: -t ptxas:sm_90:O3:c++ --block 1 --arg u32=0x7fffffff --arg u32[1]
; A comparison of a loop's last counter, start + 15 > 0, becomes start > -15, although the sum is unsigned and may wrap.
; verdict: miscompile
; affects: 13.0.88 13.2.51 13.5.79
; right: 1=0x00000000
; wrong: 1=0x00000001
define ptx_kernel void @kernel(i32 %start, ptr addrspace(1) %out) {
entry:
  %end = add i32 %start, 16
  br label %loop
loop:
  %last = phi i32 [ %start, %entry ], [ %next, %loop ]
  %next = add i32 %last, 1
  %more = icmp ne i32 %next, %end
  br i1 %more, label %loop, label %done
done:
  %positive = icmp sgt i32 %last, 0
  %result = zext i1 %positive to i32
  store i32 %result, ptr addrspace(1) %out, align 4
  ret void
}
