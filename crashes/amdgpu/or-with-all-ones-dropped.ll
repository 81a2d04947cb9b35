; lanesmith: -t amdgpu:gfx950:O2 --block 1 --arg u32=5 --arg u32=0 --arg u32[4]
; si-fold-operands turns an or with -1, an element of a vector built in another block, into a copy of the other operand.
; verdict: miscompile
; affects: 22.1.8
; right: 2=0x00000005,0x00000005,0x00000000,0xffffffff
; wrong: 2=0x00000005,0x00000005,0x00000000,0x00000000

define amdgpu_kernel void @kernel(i32 %x, i32 %again, ptr addrspace(1) %out) {
entry:
  %one = insertelement <4 x i32> <i32 0, i32 0, i32 0, i32 -1>, i32 %x, i32 0
  %step = insertelement <4 x i32> %one, i32 %x, i32 1
  %repeats = trunc i32 %again to i1
  br label %loop

loop:
  %before = phi <4 x i32> [ %step, %entry ], [ %after, %loop ]
  %after = sub <4 x i32> %before, %step
  br i1 %repeats, label %loop, label %done

done:
  %result = or <4 x i32> %after, %step
  store <4 x i32> %result, ptr addrspace(1) %out, align 16
  ret void
}
