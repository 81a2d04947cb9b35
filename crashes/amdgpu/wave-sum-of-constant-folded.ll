; lanesmith: -t amdgpu:gfx950:O2 --block 2 --arg u32[2]
; opt folds the sum of a constant over the wave to that constant, as if one lane were active.
; verdict: miscompile
; affects: 22.1.8
; fixed-in: 23.1.3
; right: 0=0x00000002,0x00000002
; wrong: 0=0x00000001,0x00000001

define amdgpu_kernel void @kernel(ptr addrspace(1) %out) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %lanes = call i32 @llvm.amdgcn.wave.reduce.add.i32(i32 1, i32 0)
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %lanes, ptr addrspace(1) %slot, align 4
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
declare i32 @llvm.amdgcn.wave.reduce.add.i32(i32, i32)
