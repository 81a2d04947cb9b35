; lanesmith: -t amdgpu:gfx950:O2 --block 1 --arg u32[10] --arg u32=1 --arg u32=1 --arg u16=0 --arg u32=1 --arg u16=0 --arg u32=1
; A form of structurizer-hoists-phi-value, as a campaign reduced it.
; verdict: miscompile
; affects: 22.1.8
; fixed-in: 23.1.3
; right: 0=0x00000000,0x00000000,0x00000000,0x00000000,0x00000000,0x00000000,0x00000000,0x00000000,0x00000001,0x00000000
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @kernel(ptr addrspace(1) %out, i32 %in0, i32 %in1, i16 %in2, i32 %in3, i16 %in4, i32 %in5) {
b0:
  %v7 = bitcast i32 %in0 to float
  %v8 = trunc i32 %in5 to i1
  br i1 %v8, label %b1, label %b3
b1:
  %v9 = trunc i32 %in3 to i1
  br i1 %v9, label %b2, label %b4
b2:
  %v10 = trunc i32 %in1 to i1
  br i1 %v10, label %b3, label %b4
b3:
  %v11 = zext i32 %in0 to i64
  br label %b4
b4:
  %v12 = phi i64 [ 0, %b1 ], [ 0, %b2 ], [ %v11, %b3 ]
  %v13 = phi i16 [ 0, %b1 ], [ %in4, %b2 ], [ %in2, %b3 ]
  %v14 = call i8 @llvm.fptoui.sat.i8.f32(float %v7)
  %v15 = zext i8 %v14 to i32
  %v16 = zext i16 %v13 to i32
  %v17 = add i32 %v15, %v16
  store i32 %v17, ptr addrspace(1) %out, align 4
  %v18 = getelementptr i8, ptr addrspace(1) %out, i32 32
  store i64 %v12, ptr addrspace(1) %v18, align 8
  ret void
}

declare i8 @llvm.fptoui.sat.i8.f32(float)
