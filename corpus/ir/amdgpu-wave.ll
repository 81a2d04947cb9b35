; lanesmith: -t amdgpu:gfx942:O2 --block 64 --arg u32[128]=rand:1 --arg u32[64]
; A ballot, DPP, a permute and a reduction across one wave.

define amdgpu_kernel void @kernel(ptr addrspace(1) %in, ptr addrspace(1) %out) convergent {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %a.at = getelementptr [2 x i32], ptr addrspace(1) %in, i32 %lane, i32 0
  %a = load i32, ptr addrspace(1) %a.at
  %b.at = getelementptr [2 x i32], ptr addrspace(1) %in, i32 %lane, i32 1
  %b = load i32, ptr addrspace(1) %b.at
  %is.less = icmp slt i32 %a, %b
  %votes = call i64 @llvm.amdgcn.ballot.i64(i1 %is.less)
  %count64 = call i64 @llvm.ctpop.i64(i64 %votes)
  %count = trunc i64 %count64 to i32
  %left = call i32 @llvm.amdgcn.update.dpp.i32(i32 0, i32 %a, i32 273, i32 15, i32 15, i1 false)
  %pair = add i32 %a, %left
  %address = and i32 %b, 252
  %pulled = call i32 @llvm.amdgcn.ds.bpermute(i32 %address, i32 %pair)
  %least = call i32 @llvm.amdgcn.wave.reduce.umin.i32(i32 %b, i32 0)
  %common = xor i32 %least, %count
  %result = add i32 %pulled, %common
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %result, ptr addrspace(1) %slot
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
declare i64 @llvm.amdgcn.ballot.i64(i1)
declare i64 @llvm.ctpop.i64(i64)
declare i32 @llvm.amdgcn.update.dpp.i32(i32, i32, i32, i32, i32, i1)
declare i32 @llvm.amdgcn.ds.bpermute(i32, i32)
declare i32 @llvm.amdgcn.wave.reduce.umin.i32(i32, i32)
