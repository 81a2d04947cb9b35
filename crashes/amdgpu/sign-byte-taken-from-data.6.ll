; lanesmith: -t amdgpu:gfx950:O2 --block 1 --arg u32[1]=8 --arg u32[1] --arg u32=0xffff1887
; A form of sign-byte-taken-from-data, as a campaign reduced it.
; verdict: miscompile
; affects: 22.1.8
; fixed-in: 23.1.3
; right: 1=0xff00ffff
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @kernel(ptr addrspace(1) %in0, ptr addrspace(1) %out, i32 %in1) {
b0:
  %v3 = call i32 @llvm.amdgcn.workitem.id.x()
  %v4 = getelementptr i32, ptr addrspace(1) %in0, i32 %v3
  %v5 = load i32, ptr addrspace(1) %v4, align 4
  %v6 = ashr i32 %in1, 16
  %v7 = lshr i32 %v6, 16
  %v8 = call i32 @llvm.fshr.i32(i32 %v7, i32 %v5, i32 8)
  %v9 = or i32 %v8, %v7
  store i32 %v9, ptr addrspace(1) %out, align 4
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
declare i32 @llvm.fshr.i32(i32, i32, i32)
