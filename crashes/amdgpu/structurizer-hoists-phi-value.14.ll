; lanesmith: -t amdgpu:gfx950:O2 --block 1 --arg u32=0x1001 --arg u16=0x1001 --arg u32[1] --arg u32[1]=0x45801783 --arg u32[1]=0x676bf383 --arg u32[1]=0x45801783 --arg u16[1]=0xe48 --arg u32[1]=3 --arg u16[1] --arg u32=0x45c59af9 --arg u32=0x7fffffff --arg u32=0x21ebdc00 --arg u32=0x43d7b80 --arg u32=0xffffffff
; A form of structurizer-hoists-phi-value, as a campaign reduced it.
; verdict: miscompile
; affects: 22.1.8
; fixed-in: 23.1.3
; right: 2=0xb585c05b
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @kernel(i32 %in0, i16 %in1, ptr addrspace(1) %out, ptr addrspace(1) %in2, ptr addrspace(1) %in3, ptr addrspace(1) %in4, ptr addrspace(1) %in5, ptr addrspace(1) %in6, ptr addrspace(1) %in7, i32 %in8, i32 %in9, i32 %in10, i32 %in11, i32 %in12) {
b0:
  %v14 = load i32, ptr addrspace(1) %in2, align 4
  %v15 = load i32, ptr addrspace(1) %in3, align 4
  %v16 = load i32, ptr addrspace(1) %in4, align 4
  %v17 = load i16, ptr addrspace(1) %in5, align 2
  %v18 = load i32, ptr addrspace(1) %in6, align 4
  switch i32 %v18, label %b2 [ i32 0, label %b3 i32 1, label %b2 i32 2, label %b1 ]
b1:
  %v19 = load i16, ptr addrspace(1) %in7, align 2
  %v20 = call i16 @llvm.smin.i16(i16 %v19, i16 255)
  %v21 = trunc i16 %v20 to i8
  %v22 = zext i16 %in1 to i32
  %v23 = call i32 @llvm.amdgcn.lerp(i32 %in0, i32 %v22, i32 1850478854)
  %v24 = mul i8 %v21, %v21
  %v25 = icmp ult i32 %v23, %v15
  %v26 = select i1 %v25, i8 -128, i8 %v24
  %v27 = call i8 @llvm.smax.i8(i8 %v24, i8 %v21)
  %v28 = call i8 @llvm.smin.i8(i8 %v24, i8 %v21)
  %v29 = sub i8 %v27, %v28
  %v30 = add i8 %v26, %v29
  %v31 = ashr i32 %v15, 31
  %v32 = xor i32 %v15, %v31
  %v33 = sub i32 %v32, %v31
  %v34 = icmp slt i8 %v21, %v21
  %v35 = mul i8 %v21, -120
  %v36 = xor i32 %v15, 1
  %v37 = zext i8 %v21 to i32
  %v38 = xor i32 0, %v37
  %v39 = xor i32 %v38, %v23
  %v40 = zext i8 %v30 to i32
  %v41 = mul i32 %v39, -1640531535
  %v42 = add i32 %v41, %v40
  %v43 = add i32 %v42, %v33
  %v44 = zext i1 %v34 to i32
  %v45 = mul i32 %v43, -1640531535
  %v46 = add i32 %v45, %v44
  %v47 = zext i8 %v35 to i32
  %v48 = sub i32 %v46, %v47
  br label %b4
b2:
  br label %b3
b3:
  %v49 = phi i32 [ %v15, %b0 ], [ %v16, %b2 ]
  %v50 = trunc i32 %in9 to i8
  %v51 = call i8 @llvm.sadd.sat.i8(i8 %v50, i8 %v50)
  %v52 = zext i8 %v51 to i32
  %v53 = add i32 %in8, %v52
  br label %b4
b4:
  %v54 = phi i32 [ %v48, %b1 ], [ %v53, %b3 ]
  %v55 = phi i32 [ %v36, %b1 ], [ %v49, %b3 ]
  %v56 = trunc i32 %in11 to i4
  %v57 = call i4 @llvm.umax.i4(i4 %v56, i4 6)
  %v58 = zext i4 %v57 to i32
  %v59 = mul i32 %v54, 3
  %v60 = add i32 %v59, %v14
  %v61 = zext i16 %v17 to i32
  %v62 = xor i32 %v60, %v61
  %v63 = zext i16 %in1 to i32
  %v64 = mul i32 %v62, 16777619
  %v65 = add i32 %v64, %v63
  %v66 = mul i32 %v65, 33
  %v67 = add i32 %v66, %in10
  %v68 = mul i32 %v67, 16777619
  %v69 = add i32 %v68, %v58
  %v70 = mul i32 %v69, -1640531535
  %v71 = add i32 %v70, %in12
  %v72 = mul i32 %v71, 3
  %v73 = add i32 %v72, %v55
  store i32 %v73, ptr addrspace(1) %out, align 4
  ret void
}

declare i16 @llvm.smin.i16(i16, i16)
declare i32 @llvm.amdgcn.lerp(i32, i32, i32)
declare i8 @llvm.smax.i8(i8, i8)
declare i8 @llvm.smin.i8(i8, i8)
declare i8 @llvm.sadd.sat.i8(i8, i8)
declare i4 @llvm.umax.i4(i4, i4)
