; lanesmith: -t amdgpu:gfx950:O2 --block 16 --arg f32[32]=rand:1:-100..100 --arg f32[16]
; The error of rounding to e4m3 and to e5m2.

define amdgpu_kernel void @kernel(ptr addrspace(1) %in, ptr addrspace(1) %out) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %a.at = getelementptr [2 x float], ptr addrspace(1) %in, i32 %lane, i32 0
  %a = load float, ptr addrspace(1) %a.at
  %b.at = getelementptr [2 x float], ptr addrspace(1) %in, i32 %lane, i32 1
  %b = load float, ptr addrspace(1) %b.at
  %low = call i32 @llvm.amdgcn.cvt.pk.fp8.f32(float %a, float %b, i32 0, i1 false)
  %both = call i32 @llvm.amdgcn.cvt.pk.bf8.f32(float %a, float %b, i32 %low, i1 true)
  %a8 = call float @llvm.amdgcn.cvt.f32.fp8(i32 %both, i32 0)
  %b8 = call float @llvm.amdgcn.cvt.f32.bf8(i32 %both, i32 3)
  %a.error = fsub float %a, %a8
  %b.error = fsub float %b, %b8
  %result = fadd float %a.error, %b.error
  %slot = getelementptr float, ptr addrspace(1) %out, i32 %lane
  store float %result, ptr addrspace(1) %slot
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
declare i32 @llvm.amdgcn.cvt.pk.fp8.f32(float, float, i32, i1)
declare i32 @llvm.amdgcn.cvt.pk.bf8.f32(float, float, i32, i1)
declare float @llvm.amdgcn.cvt.f32.fp8(i32, i32)
declare float @llvm.amdgcn.cvt.f32.bf8(i32, i32)
