; lanesmith: -t amdgpu:gfx942:O2 --block 32 --arg u32[32]=rand:1 --arg u32[32] --arg u32[3]
; Contended atomics whose order does not matter: a word, a byte, a float, and a bit for each thread.

define amdgpu_kernel void @kernel(ptr addrspace(1) %in, ptr addrspace(1) %out, ptr addrspace(1) %cells) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %a.at = getelementptr [1 x i32], ptr addrspace(1) %in, i32 %lane, i32 0
  %a = load i32, ptr addrspace(1) %a.at
  %byte = trunc i32 %a to i8
  %greatest.at = getelementptr i8, ptr addrspace(1) %cells, i32 5
  %greatest = atomicrmw umax ptr addrspace(1) %greatest.at, i8 %byte syncscope("agent") monotonic
  %whole = uitofp i8 %byte to float
  %sum.at = getelementptr i8, ptr addrspace(1) %cells, i32 8
  %sum = atomicrmw fadd ptr addrspace(1) %sum.at, float %whole syncscope("agent") monotonic
  %bit = shl i32 1, %lane
  %before = atomicrmw or ptr addrspace(1) %cells, i32 %bit syncscope("workgroup") acq_rel
  %was.set = and i32 %before, %bit
  %result = add i32 %was.set, %a
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %result, ptr addrspace(1) %slot
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
