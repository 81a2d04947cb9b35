; lanesmith: -t amdgpu:gfx950:O2 --block 11 --arg u32[56]=0xffff,0xffffffea,0x80000001,0x7fd959c3,0xffffff80,0x80e8b800,0x375f9f0e,0x7f7f0010,0xfffe,129,0xb8009001,0x80000000,0x99000100,0x8ea0001,28,0x80000000,8,1,0x3e800000 --arg u32[11] --arg u32=4 --arg u32=0 --arg u32[11]=0,1,2,3,4,5,6,7,8,9,10 --arg u32=0xc1300000 --arg u32=0x80000000 --arg u16=0 --arg u32=0
; A form of structurizer-hoists-phi-value, as a campaign reduced it.
; verdict: miscompile
; affects: 22.1.8
; fixed-in: 23.1.3
; right: 1=0xc12f0083,0xc12f0083,0xc12f0083,0xc12f0083,0xc12f0083,0xc12f0083,0xc12f0083,0xc12f0083,0xc12f0083,0xc12f0083,0xc12f0083
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @kernel(ptr addrspace(1) %in0, ptr addrspace(1) %out, i32 %in1, i32 %in2, ptr addrspace(1) %in3, i32 %in4, i32 %in5, i16 %in6, i32 %in7) {
b0:
  %v9 = call i32 @llvm.amdgcn.workitem.id.x()
  %v10 = getelementptr i32, ptr addrspace(1) %in3, i32 %v9
  %v11 = load i32, ptr addrspace(1) %v10, align 4
  %v12 = getelementptr inbounds nuw i8, ptr addrspace(1) %in0, i32 36
  %v13 = load i32, ptr addrspace(1) %v12, align 4
  %v14 = getelementptr inbounds nuw i8, ptr addrspace(1) %in0, i32 32
  %v15 = load i32, ptr addrspace(1) %v14, align 4
  switch i32 %in1, label %b3 [ i32 0, label %b2 i32 1, label %b1 i32 2, label %b2 i32 3, label %b3 i32 4, label %b3 i32 5, label %b2 i32 6, label %b3 ]
b1:
  br label %b4
b2:
  br label %b3
b3:
  %v16 = phi i32 [ 0, %b0 ], [ 0, %b0 ], [ 0, %b0 ], [ 0, %b0 ], [ %in7, %b2 ]
  %v17 = zext i16 %in6 to i32
  %v18 = xor i32 %v16, %v17
  br label %b4
b4:
  %v19 = phi i32 [ %in2, %b1 ], [ %v18, %b3 ]
  %v20 = phi i32 [ %in5, %b1 ], [ %v13, %b3 ]
  %v21 = mul i32 %v19, 16777619
  %v22 = xor i32 %v21, %in4
  %v23 = sub i32 %v22, %v15
  %v24 = add i32 %v23, %v20
  %v25 = getelementptr i32, ptr addrspace(1) %out, i32 %v11
  store i32 %v24, ptr addrspace(1) %v25, align 4
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
