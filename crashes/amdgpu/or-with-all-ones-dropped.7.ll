; lanesmith: -t amdgpu:gfx950:O2 --block 1 --arg u32[36]=1,0,31,0x80000000,0x880d342f,0x7fffffff,0xffff,0xffff,0x100ff80,0xfffff800,0xffffffe0,0x100ff80,0x58a75265,32,0x8000,0x774a7038,0xfffffff4,0x8000,31,30,0x80000000,0xffffffff,0x80000001 --arg u32[192]=0x504f6258,0x2324ef0e,0xc3425f97 --arg u32=0x451c2b0 --arg u32=0 --arg u64[1] --arg u32=0 --arg u64=0
; A form of or-with-all-ones-dropped, as a campaign reduced it.
; verdict: miscompile
; affects: 22.1.8
; fixed-in: 23.1.3
; right: 1=0x680174f4,0x2324ef0e,0xc3425f97,0x504f6258,0x2324ef0e,0xc3425f97,0x504f6258,0x2324ef0e,0xc3425f97,0x504f6258,0x2324ef0e,0xc3425f97,0xf33f48ca,0xffffffc9,0xc3425f97,0x504f6258,0x2324ef0e,0xc3425f97,0x504f6258,0x2324ef0e,0xc3425f97,0x504f6258,0x2324ef0e,0xc3425f97,0x504f6258,0x2324ef0e,0xc3425f97,0x504f6258,0x2324ef0e,0xc3425f97,0x504f6258,0x2324ef0e,0xc3425f97,0x504f6258,0x2324ef0e,0xc3425f97,0x504f6258,0x2324ef0e,0xc3425f97,0x504f6258,0x2324ef0e,0xc3425f97,0x504f6258,0x2324ef0e,0xc3425f97,0x504f6258,0x2324ef0e,0xc3425f97,0x504f6258,0x2324ef0e,0xc3425f97,0x504f6258,0x2324ef0e,0xc3425f97,0x504f6258,0x2324ef0e,0xc3425f97,0x504f6258,0x2324ef0e,0xc3425f97,0x504f6258,0x2324ef0e,0xc3425f97,0x504f6258,0x2324ef0e,0xc3425f97,0x504f6258,0x2324ef0e,0xc3425f97,0x504f6258,0x2324ef0e,0xc3425f97,0x504f6258,0x2324ef0e,0xc3425f97,0x504f6258,0x2324ef0e,0xc3425f97,0x504f6258,0x2324ef0e,0xc3425f97,0x504f6258,0x2324ef0e,0xc3425f97,0x504f6258,0x2324ef0e,0xc3425f97,0x504f6258,0x2324ef0e,0xc3425f97,0x504f6258,0x2324ef0e,0xc3425f97,0x504f6258,0x2324ef0e,0xc3425f97,0x504f6258,0x2324ef0e,0xc3425f97,0x504f6258,0x2324ef0e,0xc3425f97,0x504f6258,0x2324ef0e,0xc3425f97,0x504f6258,0x2324ef0e,0xc3425f97,0x504f6258,0x2324ef0e,0xc3425f97,0x504f6258,0x2324ef0e,0xc3425f97,0x504f6258,0x2324ef0e,0xc3425f97,0x504f6258,0x2324ef0e,0xc3425f97,0x504f6258,0x2324ef0e,0xc3425f97,0x504f6258,0x2324ef0e,0xc3425f97,0x504f6258,0x2324ef0e,0xc3425f97,0x504f6258,0x2324ef0e,0xc3425f97,0x504f6258,0x2324ef0e,0xc3425f97,0x504f6258,0x2324ef0e,0xc3425f97,0x504f6258,0x2324ef0e,0xc3425f97,0x504f6258,0x2324ef0e,0xc3425f97,0x504f6258,0x2324ef0e,0xc3425f97,0x504f6258,0x2324ef0e,0xc3425f97,0x504f6258,0x2324ef0e,0xc3425f97,0x504f6258,0x2324ef0e,0xc3425f97,0x504f6258,0x2324ef0e,0xc3425f97,0x504f6258,0x2324ef0e,0xc3425f97,0x504f6258,0x2324ef0e,0xc3425f97,0x504f6258,0x2324ef0e,0xc3425f97,0x504f6258,0x2324ef0e,0xc3425f97,0x504f6258,0x2324ef0e,0xc3425f97,0x504f6258,0x2324ef0e,0xc3425f97,0x504f6258,0x2324ef0e,0xc3425f97,0x504f6258,0x2324ef0e,0xc3425f97,0x504f6258,0x2324ef0e,0xc3425f97,0x504f6258,0x2324ef0e,0xc3425f97,0x504f6258,0x2324ef0e,0xc3425f97
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @kernel(ptr addrspace(1) %in0, ptr addrspace(1) %out, i32 %in1, i32 %in2, ptr addrspace(1) %in3, i32 %in4, i64 %in5) {
b0:
  %v7 = load i64, ptr addrspace(1) %in0, align 8, !noundef !{}, !invariant.load !{}
  %v8 = load i64, ptr addrspace(1) %in0, align 8
  %v9 = load i64, ptr addrspace(1) %in0, align 8
  %v10 = sext i32 %in1 to i64
  %v11 = insertelement <2 x i64> poison, i64 %v10, i32 0
  %v12 = insertelement <2 x i64> %v11, i64 549755813887, i32 1
  %v13 = call { i32, i1 } @llvm.umul.with.overflow.i32(i32 0, i32 98304)
  %v14 = extractvalue { i32, i1 } %v13, 0
  %v15 = extractvalue { i32, i1 } %v13, 1
  %v16 = trunc <2 x i64> %v12 to <2 x i8>
  %v17 = trunc i64 %v8 to i32
  %v18 = bitcast <2 x i8> %v16 to i16
  %v19 = zext i16 %v18 to i32
  %v20 = trunc i32 %in2 to i1
  br i1 %v20, label %b1, label %b2
b1:
  %v21 = load i64, ptr addrspace(1) %in3, align 8
  br label %b3
b2:
  %v22 = getelementptr inbounds i8, ptr addrspace(1) %in0, i32 56
  %v23 = load i32, ptr addrspace(1) %v22, align 4
  %v24 = xor i32 %v19, %v23
  br label %b3
b3:
  %v25 = phi i64 [ %v21, %b1 ], [ %v8, %b2 ]
  %v26 = phi i32 [ %v14, %b1 ], [ %v24, %b2 ]
  %v27 = call i32 @llvm.amdgcn.sdot8(i32 %v14, i32 %in1, i32 9, i1 false)
  %v28 = sub i32 %v26, %v17
  %v29 = sub i64 %v25, %v7
  %v30 = sub i32 %v28, %in1
  %v31 = mul i64 %v29, 16777619
  %v32 = add i64 %v31, %v9
  %v33 = mul i32 %v30, 3
  %v34 = add i32 %v33, %v17
  %v35 = add i32 %v34, %in4
  %v36 = mul i32 %v35, -1640531535
  %v37 = add i32 %v36, %in1
  br label %b4
b4:
  %v38 = phi i64 [ %v32, %b3 ], [ %v39, %b5 ]
  %v40 = phi i32 [ %v37, %b3 ], [ %v41, %b5 ]
  %v42 = phi i32 [ 0, %b3 ], [ %v43, %b5 ]
  %v44 = icmp ne i32 %v42, -3
  br i1 %v44, label %b5, label %b6
b5:
  %v45 = getelementptr i8, ptr addrspace(1) %in0, i32 12
  %v46 = load i32, ptr addrspace(1) %v45, align 4
  %v47 = mul i32 %in1, %v46
  %v48 = shufflevector <2 x i8> %v16, <2 x i8> poison, <4 x i32> <i32 1, i32 0, i32 1, i32 0>
  %v49 = sext <4 x i8> %v48 to <4 x i32>
  %v50 = call i32 @llvm.vector.reduce.or.v4i32(<4 x i32> %v49)
  %v51 = call i32 @llvm.amdgcn.sdot8(i32 %v42, i32 -65536, i32 1, i1 false)
  %v52 = call i32 @llvm.amdgcn.perm(i32 %v51, i32 1022, i32 151258120)
  %v53 = mul i64 %v8, 19
  %v54 = getelementptr inbounds i8, ptr addrspace(1) %in0, i32 24
  %v55 = load <4 x i16>, ptr addrspace(1) %v54, align 8
  %v56 = trunc i32 %v51 to i16
  %v57 = insertelement <4 x i16> %v55, i16 %v56, i32 2
  %v58 = bitcast <4 x i16> %v57 to i64
  %v59 = mul i64 %v58, 18
  %v60 = insertvalue { i16, i16 } poison, i16 -256, 0
  %v61 = insertvalue { i16, i16 } %v60, i16 %v56, 1
  %v62 = insertvalue { i16, i16 } zeroinitializer, i16 %v56, 0
  %v63 = select i1 %v15, { i16, i16 } %v61, { i16, i16 } %v62
  %v64 = extractvalue { i16, i16 } %v63, 0
  %v65 = extractvalue { i16, i16 } %v63, 1
  %v66 = extractelement <2 x i64> %v12, i32 0
  %v67 = mul i32 %v40, 31
  %v68 = add i32 %v67, %v47
  %v69 = sub i32 %v68, %v50
  %v70 = sub i32 %v69, %v51
  %v71 = mul i32 %v70, -1640531535
  %v72 = add i32 %v71, %v52
  %v73 = sub i64 %v38, %v53
  %v74 = xor i64 %v73, %v59
  %v75 = zext i16 %v64 to i32
  %v76 = mul i32 %v72, -1640531535
  %v77 = add i32 %v76, %v75
  %v78 = zext i16 %v65 to i32
  %v79 = mul i32 %v77, 31
  %v41 = add i32 %v79, %v78
  %v39 = xor i64 %v74, %v66
  %v43 = add i32 %v42, -1
  br label %b4
b6:
  %v80 = mul i32 %v40, 33
  %v81 = add i32 %v80, %v27
  %v82 = mul i64 %v38, 3
  %v83 = add i64 %v82, %in5
  store i32 %v81, ptr addrspace(1) %out, align 4
  %v84 = getelementptr inbounds i8, ptr addrspace(1) %out, i32 48
  store i64 %v83, ptr addrspace(1) %v84, align 8
  ret void
}

declare { i32, i1 } @llvm.umul.with.overflow.i32(i32, i32)
declare i32 @llvm.amdgcn.sdot8(i32, i32, i32, i1)
declare i32 @llvm.vector.reduce.or.v4i32(<4 x i32>)
declare i32 @llvm.amdgcn.perm(i32, i32, i32)
