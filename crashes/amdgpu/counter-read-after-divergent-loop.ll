; lanesmith: -t amdgpu:gfx950:O2 --block 2 --arg u32[2] --arg u32[2]=0,1 --arg u32[2] --arg u32[2] --arg u32[2]=1,0 --arg u32=0 --arg u32=3 --arg u32=1 --arg u32[2]=6,3 --arg u32[2]=0x70001,0x80000
; After si-fold-operands, a scalar counter is copied to the lanes after a loop that they leave at different trips, so each gets the last trip's value.
; verdict: miscompile
; affects: 22.1.8
; fixed-in: 23.1.3
; right: 0=0xbfba02d8,0x6bbf79b1
; wrong: 0=0xbfba02d8,0x6bbf79b4
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @kernel(ptr addrspace(1) %out, ptr addrspace(1) %in0, ptr addrspace(1) %in1, ptr addrspace(1) %in2, ptr addrspace(1) %in3, i32 %in4, i32 %in5, i32 %in6, ptr addrspace(1) %in7, ptr addrspace(1) %in8) {
b0:
  %v10 = call i32 @llvm.amdgcn.workitem.id.x()
  %v11 = getelementptr i32, ptr addrspace(1) %in0, i32 %v10
  %v12 = load i32, ptr addrspace(1) %v11, align 4
  %v13 = getelementptr i32, ptr addrspace(1) %in7, i32 %v10
  %v14 = load i32, ptr addrspace(1) %v13, align 4
  br label %b1
b1:
  %v15 = phi i32 [ 0, %b0 ], [ %v16, %b4 ]
  %v17 = phi i32 [ 0, %b0 ], [ %v18, %b4 ]
  %v19 = getelementptr i32, ptr addrspace(1) %in3, i32 %v10
  %v20 = load i32, ptr addrspace(1) %v19, align 4
  %v21 = trunc i32 %v20 to i1
  br i1 %v21, label %b3, label %b4
b2:
  %v22 = trunc i32 %in4 to i1
  br i1 %v22, label %b5, label %b6
b3:
  br label %b4
b4:
  %v23 = phi i32 [ %v15, %b1 ], [ %v17, %b3 ]
  %v24 = getelementptr i32, ptr addrspace(1) %in8, i32 %v10
  %v25 = load i32, ptr addrspace(1) %v24, align 4
  %v26 = mul i32 %v23, 33
  %v16 = add i32 %v26, %v25
  %v18 = add i32 %v17, 3
  %v27 = icmp slt i32 %v18, %v14
  br i1 %v27, label %b1, label %b2
b5:
  %v28 = getelementptr i32, ptr addrspace(1) %in1, i32 %v10
  %v29 = load i32, ptr addrspace(1) %v28, align 4
  %v30 = getelementptr i32, ptr addrspace(1) %in2, i32 %v10
  %v31 = load i32, ptr addrspace(1) %v30, align 4
  br label %b6
b6:
  %v32 = phi i32 [ %v16, %b2 ], [ %v31, %b5 ]
  %v33 = phi i32 [ %v17, %b2 ], [ %v29, %b5 ]
  br label %b7
b7:
  %v34 = phi i32 [ 5, %b6 ], [ %in5, %b9 ]
  %v35 = icmp ne i32 %v34, 3
  br i1 %v35, label %b9, label %b8
b8:
  ret void
b9:
  %v36 = add i32 %v32, %in6
  %v37 = mul i32 %v36, -1640531535
  %v38 = add i32 %v37, %v33
  %v39 = getelementptr i32, ptr addrspace(1) %out, i32 %v12
  store i32 %v38, ptr addrspace(1) %v39, align 4
  br label %b7
}

declare i32 @llvm.amdgcn.workitem.id.x()
