; lanesmith: -t amdgpu:gfx950:O2 --block 1 --arg u32[1]=0x7fffffff --arg u16[1]
; A form of sdwa-sign-spills-past-16, as a campaign reduced it.
; verdict: miscompile
; affects: 22.1.8
; fixed-in: 23.1.3
; right: 1=0x0000
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @kernel(ptr addrspace(1) %in, ptr addrspace(1) %out) {
b0:
  %v2 = call i32 @llvm.amdgcn.workitem.id.x()
  %v3 = getelementptr i32, ptr addrspace(1) %in, i32 %v2
  %v4 = load i32, ptr addrspace(1) %v3, align 4
  %v5 = trunc i32 %v4 to i16
  %v6 = ashr i16 %v5, 8
  %v7 = call i16 @llvm.ctlz.i16(i16 %v6, i1 false)
  store i16 %v7, ptr addrspace(1) %out, align 2
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
declare i16 @llvm.ctlz.i16(i16, i1)
