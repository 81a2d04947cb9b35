; lanesmith: -t amdgpu:gfx950:O2 --block 1 --arg u32=1 --arg u32=0 --arg u32[1] --arg u8[1] --arg u8=0 --arg u32=0
; A form of dot4-takes-and-for-add, as a campaign reduced it.
; verdict: miscompile
; affects: 22.1.8 23.1.3
; right: 2=0x00000001
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @kernel(i32 %in0, i32 %in1, ptr addrspace(1) %out, ptr addrspace(1) %in2, i8 %in3, i32 %in4) {
b0:
  %v6 = call i32 @llvm.amdgcn.workitem.id.x()
  %v7 = call { i32, i1 } @llvm.usub.with.overflow.i32(i32 %in1, i32 %in0)
  %v8 = extractvalue { i32, i1 } %v7, 0
  %v9 = extractvalue { i32, i1 } %v7, 1
  %v10 = zext i1 %v9 to i32
  %v11 = add i32 %in4, %v10
  %v12 = zext i8 %in3 to i32
  %v13 = zext i8 %in3 to i32
  %v14 = mul i32 %v13, %v12
  %v15 = trunc i32 %v8 to i8
  %v16 = zext i8 %v15 to i32
  %v17 = getelementptr i8, ptr addrspace(1) %in2, i32 %v6
  %v18 = load i8, ptr addrspace(1) %v17, align 1
  %v19 = zext i8 %v18 to i32
  %v20 = mul i32 %v16, %v19
  %v21 = add i32 %v20, %v11
  %v22 = add i32 %v14, %v21
  store i32 %v22, ptr addrspace(1) %out, align 4
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
declare { i32, i1 } @llvm.usub.with.overflow.i32(i32, i32)
