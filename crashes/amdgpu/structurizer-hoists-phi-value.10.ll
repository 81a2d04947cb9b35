; lanesmith: -t amdgpu:gfx950:O2 --block 4 --arg u32=1 --arg u32[4] --arg u32[4]=0,1,2,3 --arg u32[4]=0x4b01,0xdfe2cf5b,0x51237367,0xff777f3b --arg u32=0x101 --arg u32[4] --arg u32=1 --arg f64[2]=0x4040800000000000,0x0
; A form of structurizer-hoists-phi-value, as a campaign reduced it.
; verdict: miscompile
; affects: 22.1.8
; fixed-in: 23.1.3
; right: 1=0x230693ad,0x00000000,0x230693ad,0x00000000
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @kernel(i32 %in0, ptr addrspace(1) %out, ptr addrspace(1) %in1, ptr addrspace(1) %in2, i32 %in3, ptr addrspace(1) %in4, i32 %in5, ptr addrspace(1) %in6) nounwind {
b0:
  %v8 = call i32 @llvm.amdgcn.workitem.id.x()
  %v9 = getelementptr i32, ptr addrspace(1) %in1, i32 %v8
  %v10 = load i32, ptr addrspace(1) %v9, align 4
  %v11 = getelementptr i32, ptr addrspace(1) %in2, i32 %v8
  %v12 = load i32, ptr addrspace(1) %v11, align 4
  %v13 = load <2 x double>, ptr addrspace(1) %in6, align 16
  %v14 = fptrunc <2 x double> %v13 to <2 x float>
  %v15 = bitcast <2 x float> %v14 to <2 x i32>
  %v16 = extractelement <2 x i32> %v15, i32 0
  %v17 = trunc i32 %v16 to i16
  %v18 = trunc i32 %in5 to i1
  br i1 %v18, label %b1, label %b3
b1:
  %v19 = xor i32 -1235777650, %in3
  %v20 = icmp sge i32 %v12, %in0
  br i1 %v20, label %b2, label %b3
b2:
  %v21 = getelementptr i32, ptr addrspace(1) %in4, i32 %v8
  %v22 = load i32, ptr addrspace(1) %v21, align 4
  %v23 = trunc i32 %v22 to i1
  br i1 %v23, label %b5, label %b6
b3:
  %v24 = zext i16 %v17 to i32
  br label %b4
b4:
  %v25 = phi i32 [ %v24, %b3 ], [ %v19, %b6 ]
  %v26 = zext i16 %v17 to i32
  %v27 = mul i32 %v25, 3
  %v28 = add i32 %v27, %v26
  %v29 = getelementptr i32, ptr addrspace(1) %out, i32 %v10
  store i32 %v28, ptr addrspace(1) %v29, align 4
  ret void
b5:
  ret void
b6:
  br label %b4
}

declare i32 @llvm.amdgcn.workitem.id.x()
