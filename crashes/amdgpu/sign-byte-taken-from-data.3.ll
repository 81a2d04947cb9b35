; lanesmith: -t amdgpu:gfx950:O2 --block 1 --arg u32[1]=1 --arg u32[1]
; A form of sign-byte-taken-from-data, as a campaign reduced it.
; verdict: miscompile
; affects: 22.1.8
; fixed-in: 23.1.3
; right: 1=0x00000000
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @kernel(ptr addrspace(1) %in, ptr addrspace(1) %out) {
b0:
  %v2 = call i32 @llvm.amdgcn.workitem.id.x()
  %v3 = getelementptr i32, ptr addrspace(1) %in, i32 %v2
  %v4 = load i32, ptr addrspace(1) %v3, align 4
  %v5 = ashr i32 %v4, 16
  %v6 = and i32 %v5, 255
  %v7 = call i32 @llvm.bswap.i32(i32 %v5)
  %v8 = and i32 %v7, -256
  %v9 = or i32 %v8, %v6
  store i32 %v9, ptr addrspace(1) %out, align 4
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
declare i32 @llvm.bswap.i32(i32)
