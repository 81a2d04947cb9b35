; lanesmith: -t amdgpu:gfx950:O2 --block 5 --arg f16[1] --arg f16[10]=0x0,0x0,0x0,0x0,0x0,0x0,0x0,0x0,0x1 --arg u32[5]=0,0,33,12,1
; A form of readfirstlane-moved-into-branch, as a campaign reduced it.
; verdict: miscompile
; affects: 22.1.8 23.1.3
; right: 0=0x0000
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @kernel(ptr addrspace(1) %out, ptr addrspace(1) %in0, ptr addrspace(1) %in1) {
b0:
  %v3 = call i32 @llvm.amdgcn.workitem.id.x()
  %v4 = getelementptr i32, ptr addrspace(1) %in1, i32 %v3
  %v5 = load i32, ptr addrspace(1) %v4, align 4
  %v6 = getelementptr <2 x half>, ptr addrspace(1) %in0, i32 %v3
  %v7 = load <2 x half>, ptr addrspace(1) %v6, align 4
  %v8 = call <2 x half> @llvm.amdgcn.readfirstlane.v2f16(<2 x half> %v7)
  switch i32 %v5, label %b1 [ i32 0, label %b1 i32 1, label %b2 i32 2, label %b2 ]
b1:
  ret void
b2:
  %v9 = extractelement <2 x half> %v8, i32 0
  store half %v9, ptr addrspace(1) %out, align 2
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
declare <2 x half> @llvm.amdgcn.readfirstlane.v2f16(<2 x half>)
