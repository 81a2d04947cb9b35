; lanesmith: -t amdgpu:gfx942:O2 --block 16 --arg f16[64]=rand:1:-8..8 --arg f16[32]
; Packed half arithmetic, on inputs that give no NaN.

define amdgpu_kernel void @kernel(ptr addrspace(1) %in, ptr addrspace(1) %out) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %a.at = getelementptr [2 x <2 x half>], ptr addrspace(1) %in, i32 %lane, i32 0
  %a = load <2 x half>, ptr addrspace(1) %a.at
  %b.at = getelementptr [2 x <2 x half>], ptr addrspace(1) %in, i32 %lane, i32 1
  %b = load <2 x half>, ptr addrspace(1) %b.at
  %negated = fneg <2 x half> %b
  %fused = call <2 x half> @llvm.fma.v2f16(<2 x half> %a, <2 x half> %a, <2 x half> %negated)
  %whole = call <2 x half> @llvm.floor.v2f16(<2 x half> %b)
  %product = fmul <2 x half> %fused, %whole
  %result = call <2 x half> @llvm.maximum.v2f16(<2 x half> %product, <2 x half> %a)
  %slot = getelementptr <2 x half>, ptr addrspace(1) %out, i32 %lane
  store <2 x half> %result, ptr addrspace(1) %slot
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
declare <2 x half> @llvm.fma.v2f16(<2 x half>, <2 x half>, <2 x half>)
declare <2 x half> @llvm.floor.v2f16(<2 x half>)
declare <2 x half> @llvm.maximum.v2f16(<2 x half>, <2 x half>)
