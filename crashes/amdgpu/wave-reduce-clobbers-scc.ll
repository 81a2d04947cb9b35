; lanesmith: -t amdgpu:gfx950:O2 --block 1 --arg u32[1] --arg u32=0 --arg u32[1]=7
; The loop that a wave reduction expands to overwrites SCC, which holds the condition of the branch after it.
; verdict: miscompile
; affects: 22.1.8 23.1.3
; right: 0=0x00000007
; wrong: 0=0x00000000

define amdgpu_kernel void @kernel(ptr addrspace(1) %out, i32 %flag, ptr addrspace(1) %in) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %skips = trunc i32 %flag to i1
  %value.at = getelementptr i32, ptr addrspace(1) %in, i32 %lane
  %value = load i32, ptr addrspace(1) %value.at, align 4
  %most = call i32 @llvm.amdgcn.wave.reduce.umax.i32(i32 %value, i32 1)
  br i1 %skips, label %skip, label %keep

skip:
  ret void

keep:
  store i32 %most, ptr addrspace(1) %out, align 4
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
declare i32 @llvm.amdgcn.wave.reduce.umax.i32(i32, i32)
