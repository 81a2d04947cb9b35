; lanesmith: -t amdgpu:gfx950:O2 --block 1 --arg u32[2] --arg u32[2]
; A form of or-with-all-ones-dropped, as a campaign reduced it.
; verdict: miscompile
; affects: 22.1.8
; fixed-in: 23.1.3
; right: 1=0xffffffff,0x00000000
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @kernel(ptr addrspace(1) %in, ptr addrspace(1) %out) {
b0:
  %v2 = call i32 @llvm.amdgcn.workitem.id.x()
  %v3 = getelementptr <2 x i32>, ptr addrspace(1) %in, i32 %v2
  %v4 = load <2 x i32>, ptr addrspace(1) %v3, align 8
  %v5 = or <2 x i32> %v4, <i32 -1, i32 0>
  store <2 x i32> %v5, ptr addrspace(1) %out, align 8
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
