; lanesmith: -t amdgpu:gfx950:O2 --block 1 --arg u32[1] --arg u32[1] --arg u32=0x7fffebff --arg u32=0
; A form of sign-byte-taken-from-data, as a campaign reduced it.
; verdict: miscompile
; affects: 22.1.8
; fixed-in: 23.1.3
; right: 0=0x00000000
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @kernel(ptr addrspace(1) %out, ptr addrspace(1) %in0, i32 %in1, i32 %in2) {
b0:
  %v4 = call i32 @llvm.amdgcn.workitem.id.x()
  %v5 = ashr i32 %in1, 16
  %v6 = call i32 @llvm.bswap.i32(i32 %v5)
  %v7 = and i32 %v6, 255
  %v8 = shl i32 %v7, 8
  %v9 = shl i32 %v7, 16
  %v10 = getelementptr i32, ptr addrspace(1) %in0, i32 %v4
  %v11 = load i32, ptr addrspace(1) %v10, align 4
  %v12 = shl i32 %v11, 24
  %v13 = or i32 %v9, %v12
  %v14 = or i32 %v8, %v13
  %v15 = shl i32 %in2, 23
  %v16 = lshr i32 %v14, 9
  %v17 = add i32 %v16, %v15
  store i32 %v17, ptr addrspace(1) %out, align 4
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
declare i32 @llvm.bswap.i32(i32)
