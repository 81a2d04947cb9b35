; lanesmith: -t nvptx:sm_90:O2 --block 16 --arg u32[32]=rand:1 --arg u32[16]
; A call that returns a struct, and a constant table.

@primes = internal addrspace(4) constant [4 x i16] [i16 2, i16 251, i16 257, i16 -15]

define internal { i32, i1 } @checked_sum(i32 %a, i32 %b) noinline {
entry:
  %sum = call { i32, i1 } @llvm.sadd.with.overflow.i32(i32 %a, i32 %b)
  ret { i32, i1 } %sum
}

define ptx_kernel void @kernel(ptr addrspace(1) %in, ptr addrspace(1) %out) {
entry:
  %lane = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %a.at = getelementptr [2 x i32], ptr addrspace(1) %in, i32 %lane, i32 0
  %a = load i32, ptr addrspace(1) %a.at
  %b.at = getelementptr [2 x i32], ptr addrspace(1) %in, i32 %lane, i32 1
  %b = load i32, ptr addrspace(1) %b.at
  %sum = call { i32, i1 } @checked_sum(i32 %a, i32 %b)
  %wrapped = extractvalue { i32, i1 } %sum, 0
  %overflowed = extractvalue { i32, i1 } %sum, 1
  %index = and i32 %wrapped, 3
  %prime.at = getelementptr inbounds i16, ptr addrspace(4) @primes, i32 %index
  %prime = load i16, ptr addrspace(4) %prime.at
  %stand.in = zext i16 %prime to i32
  %result = select i1 %overflowed, i32 %stand.in, i32 %wrapped
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %result, ptr addrspace(1) %slot
  ret void
}

declare { i32, i1 } @llvm.sadd.with.overflow.i32(i32, i32)
declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()
