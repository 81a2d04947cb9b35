; lanesmith: -t amdgpu:gfx950:O2 --block 1 --arg u16[1]=215 --arg u32[1]
; A form of sdwa-sign-spills-past-16, as a campaign reduced it.
; verdict: miscompile
; affects: 22.1.8
; fixed-in: 23.1.3
; right: 1=0xd700ffd7
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @kernel(ptr addrspace(1) %in, ptr addrspace(1) %out) {
b0:
  %v2 = call i32 @llvm.amdgcn.workitem.id.x()
  %v3 = getelementptr i16, ptr addrspace(1) %in, i32 %v2
  %v4 = load i16, ptr addrspace(1) %v3, align 2
  %v5 = call i16 @llvm.bswap.i16(i16 %v4)
  %v6 = ashr i16 %v5, 8
  %v7 = sext i16 %v6 to i32
  %v8 = and i32 %v7, 65535
  %v9 = call i16 @llvm.bswap.i16(i16 %v4)
  %v10 = sext i16 %v9 to i32
  %v11 = shl i32 %v10, 16
  %v12 = or i32 %v8, %v11
  store i32 %v12, ptr addrspace(1) %out, align 4
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
declare i16 @llvm.bswap.i16(i16)
