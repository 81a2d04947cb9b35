; lanesmith: -t amdgpu:gfx950:O2 --block 16 --arg u32[32]=rand:1 --arg u32[16]
; Pairs of 16-bit integers: saturation, clamps and a shuffle.

define amdgpu_kernel void @kernel(ptr addrspace(1) %in, ptr addrspace(1) %out) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %a.at = getelementptr [2 x <2 x i16>], ptr addrspace(1) %in, i32 %lane, i32 0
  %a = load <2 x i16>, ptr addrspace(1) %a.at
  %b.at = getelementptr [2 x <2 x i16>], ptr addrspace(1) %in, i32 %lane, i32 1
  %b = load <2 x i16>, ptr addrspace(1) %b.at
  %sum = call <2 x i16> @llvm.sadd.sat.v2i16(<2 x i16> %a, <2 x i16> %b)
  %crossed = shufflevector <2 x i16> %a, <2 x i16> %b, <2 x i32> <i32 1, i32 2>
  %floor = call <2 x i16> @llvm.smax.v2i16(<2 x i16> %crossed, <2 x i16> <i16 -4000, i16 0>)
  %scaled = ashr <2 x i16> %floor, <i16 3, i16 7>
  %result = sub <2 x i16> %sum, %scaled
  %slot = getelementptr <2 x i16>, ptr addrspace(1) %out, i32 %lane
  store <2 x i16> %result, ptr addrspace(1) %slot
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
declare <2 x i16> @llvm.sadd.sat.v2i16(<2 x i16>, <2 x i16>)
declare <2 x i16> @llvm.smax.v2i16(<2 x i16>, <2 x i16>)
