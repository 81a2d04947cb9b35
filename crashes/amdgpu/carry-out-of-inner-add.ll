; lanesmith: -t amdgpu:gfx950:O2 --block 4 --arg u32[8]=0xf0000000,5,0xfffffffe,0x90000000,0x20000000,6,1,0x90000000 --arg u32[4]
; A wrapping add is merged into the add-with-carry after it, so its own wrap is reported as that carry.
; verdict: miscompile
; affects: 22.1.8
; fixed-in: 23.1.3
; right: 1=0x30000000,0x00000001,0x00000309,0x00000000
; wrong: 1=0x00000309,0x00000001,0x00000309,0x00000309

define amdgpu_kernel void @kernel(ptr addrspace(1) %in, ptr addrspace(1) %out) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %left.at = getelementptr i32, ptr addrspace(1) %in, i32 %lane
  %left = load i32, ptr addrspace(1) %left.at, align 4
  %right.at = getelementptr i32, ptr addrspace(1) %left.at, i32 4
  %right = load i32, ptr addrspace(1) %right.at, align 4
  %gap = call { i32, i1 } @llvm.usub.with.overflow.i32(i32 %right, i32 %left)
  %distance = extractvalue { i32, i1 } %gap, 0
  %borrow = extractvalue { i32, i1 } %gap, 1
  %bump = zext i1 %borrow to i32
  %sum = add i32 %left, %right
  %pair = call { i32, i1 } @llvm.uadd.with.overflow.i32(i32 %sum, i32 %bump)
  %wrapped = extractvalue { i32, i1 } %pair, 1
  %result = select i1 %wrapped, i32 777, i32 %distance
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %result, ptr addrspace(1) %slot, align 4
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
declare { i32, i1 } @llvm.usub.with.overflow.i32(i32, i32)
declare { i32, i1 } @llvm.uadd.with.overflow.i32(i32, i32)
