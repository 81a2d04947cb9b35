; lanesmith: -t amdgpu:gfx950:O2 --block 1 --arg f16[2]=1,2 --arg f16[2]
; Inserting -0.0 into a pair of halves becomes a mask that clears the element, which gives +0.0.
; verdict: miscompile
; affects: 22.1.8 23.1.3
; right: 1=0x8000,0x4000
; wrong: 1=0x0000,0x4000

define amdgpu_kernel void @kernel(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %pair.at = getelementptr <2 x half>, ptr addrspace(1) %in, i32 %lane
  %pair = load <2 x half>, ptr addrspace(1) %pair.at, align 4
  %result = insertelement <2 x half> %pair, half -0.0, i32 0
  store <2 x half> %result, ptr addrspace(1) %out, align 4
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
