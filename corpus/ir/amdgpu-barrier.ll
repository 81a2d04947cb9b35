; lanesmith: -t amdgpu:gfx90a:O2 --block 96 --arg u32[96]=rand:1 --arg u32[96]
; Two waves reverse an array through shared memory.

@tile = internal addrspace(3) global [96 x i32] poison, align 16

define amdgpu_kernel void @kernel(ptr addrspace(1) %in, ptr addrspace(1) %out) convergent {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %a.at = getelementptr [1 x i32], ptr addrspace(1) %in, i32 %lane, i32 0
  %a = load i32, ptr addrspace(1) %a.at
  %own = getelementptr i32, ptr addrspace(3) @tile, i32 %lane
  store i32 %a, ptr addrspace(3) %own
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %mirror = sub i32 95, %lane
  %other = getelementptr i32, ptr addrspace(3) @tile, i32 %mirror
  %result = load i32, ptr addrspace(3) %other
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %result, ptr addrspace(1) %slot
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
declare void @llvm.amdgcn.s.barrier()
