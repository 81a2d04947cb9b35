; lanesmith: -t amdgpu:gfx950:O2 --block 16 --arg u32[32]=rand:1 --arg u32[16]
; A divergent loop around a switch.

define amdgpu_kernel void @kernel(ptr addrspace(1) %in, ptr addrspace(1) %out) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %a.at = getelementptr [2 x i32], ptr addrspace(1) %in, i32 %lane, i32 0
  %a = load i32, ptr addrspace(1) %a.at
  %b.at = getelementptr [2 x i32], ptr addrspace(1) %in, i32 %lane, i32 1
  %b = load i32, ptr addrspace(1) %b.at
  %trips = and i32 %b, 7
  br label %loop
loop:
  %trip = phi i32 [ 0, %entry ], [ %next, %latch ]
  %state = phi i32 [ %a, %entry ], [ %result, %latch ]
  %choice = and i32 %state, 3
  switch i32 %choice, label %latch [
    i32 0, label %shift
    i32 3, label %scale
  ]
shift:
  %shifted = lshr exact i32 %state, 2
  br label %latch
scale:
  %scaled = mul i32 %state, 5
  br label %latch
latch:
  %chosen = phi i32 [ %state, %loop ], [ %shifted, %shift ], [ %scaled, %scale ]
  %result = add i32 %chosen, %trip
  %next = add nuw nsw i32 %trip, 1
  %again = icmp ult i32 %trip, %trips
  br i1 %again, label %loop, label %done
done:
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %result, ptr addrspace(1) %slot
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
