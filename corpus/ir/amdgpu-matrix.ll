; lanesmith: -t amdgpu:gfx942:O2 --block 64 --arg u32[128]=rand:1 --arg f32[256]
; A 16 by 16 matrix product of small whole numbers, which is exact in any order.

define amdgpu_kernel void @kernel(ptr addrspace(1) %in, ptr addrspace(1) %out) convergent {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %a.at = getelementptr [2 x <4 x i8>], ptr addrspace(1) %in, i32 %lane, i32 0
  %a = load <4 x i8>, ptr addrspace(1) %a.at
  %b.at = getelementptr [2 x <4 x i8>], ptr addrspace(1) %in, i32 %lane, i32 1
  %b = load <4 x i8>, ptr addrspace(1) %b.at
  %a.small = ashr <4 x i8> %a, <i8 4, i8 4, i8 4, i8 4>
  %b.small = ashr <4 x i8> %b, <i8 4, i8 4, i8 4, i8 4>
  %rows = sitofp <4 x i8> %a.small to <4 x half>
  %columns = sitofp <4 x i8> %b.small to <4 x half>
  %result = call <4 x float> @llvm.amdgcn.mfma.f32.16x16x16f16(<4 x half> %rows, <4 x half> %columns, <4 x float> zeroinitializer, i32 0, i32 0, i32 0)
  %slot = getelementptr <4 x float>, ptr addrspace(1) %out, i32 %lane
  store <4 x float> %result, ptr addrspace(1) %slot
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
declare <4 x float> @llvm.amdgcn.mfma.f32.16x16x16f16(<4 x half>, <4 x half>, <4 x float>, i32, i32, i32)
