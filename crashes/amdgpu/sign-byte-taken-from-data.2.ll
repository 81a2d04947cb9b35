; lanesmith: -t amdgpu:gfx950:O2 --block 5 --arg u32[5] --arg u32=0x31e1 --arg u32[5]=0x7fd23347,0x80000000,0x7323397e,0x9cab4be6,0x98323de6 --arg u32[5]=0,1,2,3,4 --arg u8=0 --arg u32=0xf0000000
; A form of sign-byte-taken-from-data, as a campaign reduced it.
; verdict: miscompile
; affects: 22.1.8
; fixed-in: 23.1.3
; right: 0=0x0000007f,0xffffff81,0x00000073,0xffffff9d,0xffffff99
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @kernel(ptr addrspace(1) %out, i32 %in0, ptr addrspace(1) %in1, ptr addrspace(1) %in2, i8 %in3, i32 %in4) {
b0:
  %v6 = call i32 @llvm.amdgcn.workitem.id.x()
  %v7 = getelementptr i32, ptr addrspace(1) %in2, i32 %v6
  %v8 = load i32, ptr addrspace(1) %v7, align 4
  %v9 = getelementptr i32, ptr addrspace(1) %in1, i32 %v8
  %v10 = load i32, ptr addrspace(1) %v9, align 4
  %v11 = lshr i32 %v10, 24
  %v12 = trunc i32 %v11 to i8
  %v13 = sext i8 %v12 to i32
  %v14 = or i32 %v13, %v13
  %v15 = zext i8 %in3 to i32
  %v16 = shl i32 %v10, 24
  %v17 = lshr i32 %v16, 24
  %v18 = mul i32 %v17, %v15
  %v19 = lshr i32 %in4, 24
  %v20 = lshr i32 %v14, 16
  %v21 = trunc i32 %v20 to i8
  %v22 = zext i8 %v21 to i32
  %v23 = mul i32 %v22, %v19
  %v24 = add i32 %v18, %v23
  %v25 = add i32 %in0, %v24
  %v26 = ashr i32 %v25, 16
  %v27 = add i32 %v14, %v26
  %v28 = getelementptr i32, ptr addrspace(1) %out, i32 %v8
  store i32 %v27, ptr addrspace(1) %v28, align 4
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
