; lanesmith: -t amdgpu:gfx942:O2 --block 4 --arg u32[8]=0,0x80000000,0x3fc00000,0,0x40a00000,0x40a00000,0x40a00000,0xc0400000 --arg u32[4]
; +0.0 - x is folded into a negate modifier on its user, which flips the sign of a zero result.
; verdict: miscompile
; affects: 19.1.7 22.1.8 23.1.3
; right: 1=0x00000000,0x00000000,0xc0f00000,0x80000000
; wrong: 1=0x80000000,0x00000000,0xc0f00000,0x00000000

define amdgpu_kernel void @kernel(ptr addrspace(1) %in, ptr addrspace(1) %out) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %level.at = getelementptr i32, ptr addrspace(1) %in, i32 %lane
  %level = load i32, ptr addrspace(1) %level.at, align 4
  %weight.at = getelementptr i32, ptr addrspace(1) %level.at, i32 4
  %weight = load i32, ptr addrspace(1) %weight.at, align 4
  %x = bitcast i32 %level to float
  %w = bitcast i32 %weight to float
  %below = fsub float 0.0, %x
  %term = call float @llvm.fma.f32(float %below, float %w, float -0.0)
  %result = bitcast float %term to i32
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %result, ptr addrspace(1) %slot, align 4
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
declare float @llvm.fma.f32(float, float, float)
