; lanesmith: -t amdgpu:gfx950:O2 --block 1 --arg u32[32]=0xcc8a5af0,0x81bff58f,0x88401fcf --arg f32=0xc1900000 --arg u32=0xf84ece2c --arg u32[1] --arg u32=0xffff01dd --arg u32=0 --arg u16=0
; A form of structurizer-hoists-phi-value, as a campaign reduced it.
; verdict: miscompile
; affects: 22.1.8
; fixed-in: 23.1.3
; right: 3=0x0000000b
target triple = "amdgcn-amd-amdhsa"

@const0 = internal addrspace(4) constant [8 x i64] [i64 5958765565509107709, i64 -1093069176831, i64 81604378625, i64 6442450943, i64 9223372032559824897, i64 9223372032559808513, i64 2147483647, i64 9223372030412324865], align 16

define amdgpu_kernel void @kernel(ptr addrspace(1) %in0, float %in1, i32 %in2, ptr addrspace(1) %out, i32 %in3, i32 %in4, i16 %in5) {
b0:
  %v7 = getelementptr inbounds [128 x i8], ptr addrspace(1) %in0, i32 %in4
  %v8 = call i2 @llvm.fptoui.sat.i2.f32(float %in1)
  switch i32 %in3, label %b2 [ i32 -65535, label %b2 i32 -65467, label %b1 i32 -65399, label %b3 i32 -65331, label %b1 i32 -65263, label %b2 i32 -65195, label %b3 i32 -65127, label %b2 ]
b1:
  %v9 = call { i2, i1 } @llvm.usub.with.overflow.i2(i2 -2, i2 %v8)
  %v10 = extractvalue { i2, i1 } %v9, 1
  %v11 = zext i1 %v10 to i2
  %v12 = sub i2 0, %v11
  %v13 = zext i2 %v12 to i32
  %v14 = add i32 %in2, %v13
  br label %b4
b2:
  %v15 = bitcast i2 %v8 to i2
  %v16 = zext i2 %v15 to i32
  br label %b4
b3:
  %v17 = getelementptr inbounds nuw i8, ptr addrspace(4) @const0, i32 16
  %v18 = load i32, ptr addrspace(4) %v17, align 4
  %v19 = zext i16 %in5 to i32
  %v20 = getelementptr i8, ptr addrspace(1) %v7, i32 64
  store i32 %v18, ptr addrspace(1) %v20, align 4
  br label %b4
b4:
  %v21 = phi i32 [ %v14, %b1 ], [ %v16, %b2 ], [ %v19, %b3 ]
  %v22 = add i32 %v21, 11
  store i32 %v22, ptr addrspace(1) %out, align 4
  ret void
}

declare i2 @llvm.fptoui.sat.i2.f32(float)
declare { i2, i1 } @llvm.usub.with.overflow.i2(i2, i2)
