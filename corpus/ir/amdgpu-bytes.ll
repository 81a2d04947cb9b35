; lanesmith: -t amdgpu:gfx942:O2 --block 16 --arg u32[32]=rand:1 --arg u32[16]
; Byte permutes, bit fields, absolute differences and dot products.

define amdgpu_kernel void @kernel(ptr addrspace(1) %in, ptr addrspace(1) %out) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %a.at = getelementptr [2 x i32], ptr addrspace(1) %in, i32 %lane, i32 0
  %a = load i32, ptr addrspace(1) %a.at
  %b.at = getelementptr [2 x i32], ptr addrspace(1) %in, i32 %lane, i32 1
  %b = load i32, ptr addrspace(1) %b.at
  %mixed = call i32 @llvm.amdgcn.perm(i32 %a, i32 %b, i32 117770497)
  %field = call i32 @llvm.amdgcn.sbfe.i32(i32 %a, i32 5, i32 11)
  %distance = call i32 @llvm.amdgcn.sad.u8(i32 %a, i32 %b, i32 %field)
  %dot = call i32 @llvm.amdgcn.sdot4(i32 %mixed, i32 %b, i32 %distance, i1 false)
  %low = call i32 @llvm.amdgcn.mul.u24.i32(i32 %a, i32 %b)
  %result = xor i32 %dot, %low
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %result, ptr addrspace(1) %slot
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
declare i32 @llvm.amdgcn.perm(i32, i32, i32)
declare i32 @llvm.amdgcn.sbfe.i32(i32, i32, i32)
declare i32 @llvm.amdgcn.sad.u8(i32, i32, i32)
declare i32 @llvm.amdgcn.sdot4(i32, i32, i32, i1)
declare i32 @llvm.amdgcn.mul.u24.i32(i32, i32)
