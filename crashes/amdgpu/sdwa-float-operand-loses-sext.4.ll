; lanesmith: -t amdgpu:gfx950:O2 --block 1 --arg u32[16]=0xffff,0xb301547c,0x8eabf247,0x7fffffff,26,3,0x1fe00,1,4,0x3f801000,0xee39d587,5,0xfffffffc,0,0x8d703aa7,0xe97b5c75 --arg u32[1] --arg u32[1]
; A form of sdwa-float-operand-loses-sext, as a campaign reduced it.
; verdict: miscompile
; affects: 22.1.8 23.1.3
; right: 1=0x00000001
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @kernel(ptr addrspace(1) %in0, ptr addrspace(1) %out, ptr addrspace(1) %in1) {
b0:
  %v3 = call i32 @llvm.amdgcn.workitem.id.x()
  %v4 = getelementptr i32, ptr addrspace(1) %in1, i32 %v3
  %v5 = load i32, ptr addrspace(1) %v4, align 4
  %v6 = getelementptr [16 x i8], ptr addrspace(1) %in0, i32 %v5
  %v7 = getelementptr i8, ptr addrspace(1) %v6, i32 60
  %v8 = load i32, ptr addrspace(1) %v7, align 4
  %v9 = getelementptr i8, ptr addrspace(1) %v6, i32 62
  %v10 = load i16, ptr addrspace(1) %v9, align 2
  %v11 = call { i32, i1 } @llvm.smul.with.overflow.i32(i32 %v5, i32 %v8)
  %v12 = extractvalue { i32, i1 } %v11, 1
  %v13 = sext i16 %v10 to i32
  %v14 = bitcast i32 %v13 to float
  %v15 = call float @llvm.rint.f32(float %v14)
  %v16 = zext i1 %v12 to i32
  %v17 = fcmp uno float %v15, 0x0000000000000000
  %v18 = select i1 %v17, float 0x36A0000000000000, float %v15
  %v19 = bitcast float %v18 to i32
  %v20 = add i32 %v16, %v19
  store i32 %v20, ptr addrspace(1) %out, align 4
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
declare { i32, i1 } @llvm.smul.with.overflow.i32(i32, i32)
declare float @llvm.rint.f32(float)
