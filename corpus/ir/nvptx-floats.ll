; lanesmith: -t nvptx:sm_90:O2 --block 16 --arg f32[32]=rand:1:-100..100 --arg u32[16]
; Directed rounding, and conversion to bfloat and to e4m3.

define ptx_kernel void @kernel(ptr addrspace(1) %in, ptr addrspace(1) %out) {
entry:
  %lane = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %a.at = getelementptr [2 x float], ptr addrspace(1) %in, i32 %lane, i32 0
  %a = load float, ptr addrspace(1) %a.at
  %b.at = getelementptr [2 x float], ptr addrspace(1) %in, i32 %lane, i32 1
  %b = load float, ptr addrspace(1) %b.at
  %down = call float @llvm.nvvm.fma.rm.f(float %a, float %b, float %a)
  %narrow = fptrunc float %down to bfloat
  %narrow.bits = bitcast bfloat %narrow to i16
  %pair = call i16 @llvm.nvvm.ff.to.e4m3x2.rn(float %a, float %down)
  %first = insertelement <2 x i16> poison, i16 %narrow.bits, i32 0
  %result = insertelement <2 x i16> %first, i16 %pair, i32 1
  %slot = getelementptr <2 x i16>, ptr addrspace(1) %out, i32 %lane
  store <2 x i16> %result, ptr addrspace(1) %slot
  ret void
}

declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()
declare float @llvm.nvvm.fma.rm.f(float, float, float)
declare i16 @llvm.nvvm.ff.to.e4m3x2.rn(float, float)
