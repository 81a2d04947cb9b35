; lanesmith: -t nvptx:sm_90:O2 --block 32 --arg u32[64]=rand:1 --arg u32[32]
; A shuffle, a vote and a reduction across one warp.

define ptx_kernel void @kernel(ptr addrspace(1) %in, ptr addrspace(1) %out) convergent {
entry:
  %lane = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %a.at = getelementptr [2 x i32], ptr addrspace(1) %in, i32 %lane, i32 0
  %a = load i32, ptr addrspace(1) %a.at
  %b.at = getelementptr [2 x i32], ptr addrspace(1) %in, i32 %lane, i32 1
  %b = load i32, ptr addrspace(1) %b.at
  %neighbour = call i32 @llvm.nvvm.shfl.sync.bfly.i32(i32 -1, i32 %a, i32 1, i32 31)
  %is.less = icmp ult i32 %neighbour, %b
  %votes = call i32 @llvm.nvvm.vote.ballot.sync(i32 -1, i1 %is.less)
  %total = call i32 @llvm.nvvm.redux.sync.add(i32 %b, i32 -1)
  %result = call i32 @llvm.nvvm.prmt(i32 %votes, i32 %total, i32 %neighbour)
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %result, ptr addrspace(1) %slot
  ret void
}

declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()
declare i32 @llvm.nvvm.shfl.sync.bfly.i32(i32, i32, i32, i32)
declare i32 @llvm.nvvm.vote.ballot.sync(i32, i1)
declare i32 @llvm.nvvm.redux.sync.add(i32, i32)
declare i32 @llvm.nvvm.prmt(i32, i32, i32)
