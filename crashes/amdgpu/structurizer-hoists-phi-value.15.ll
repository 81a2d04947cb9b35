; lanesmith: -t amdgpu:gfx950:O2 --block 5 --arg u32[160]=0x3427aba4,0x340b2a6a,0x9563e636 --arg u16=0xffff --arg u32[5]=0,1,2,3,4 --arg u64[5]=0,1,2,3,4 --arg u32[5]=0xffff0001,0x10000,0xfffffffb,0x32fec322,0xffff8001 --arg u16=0x5b5b --arg u16=0 --arg u32=0xfffffffb --arg u32=0 --arg u32[5]=0x5307ce0a --arg u32[5]=0,1,2,3,4 --arg u32=0x5b07ce09
; A form of structurizer-hoists-phi-value, as a campaign reduced it.
; verdict: miscompile
; affects: 22.1.8
; fixed-in: 23.1.3
; right: 0=0x0000a4a4,0x340b2a6a,0x9563e636,0x3427aba4,0x340b2a6a,0x9563e636,0x3427aba4,0x340b2a6a,0x9563e636,0x3427aba4,0x340b2a6a,0x9563e636,0x3427aba4,0x340b2a6a,0xf20e0cc5,0x3427aba4,0x00000000,0x9563e636,0x3427aba4,0x340b2a6a,0x9563e636,0x3427aba4,0x340b2a6a,0x9563e636,0x3427aba4,0x340b2a6a,0x9563e636,0x3427aba4,0x340b2a6a,0x9563e636,0x3427aba4,0x340b2a6a,0x0000a4a4,0x3427aba4,0x340b2a6a,0x9563e636,0x3427aba4,0x340b2a6a,0x9563e636,0x3427aba4,0x340b2a6a,0x9563e636,0x3427aba4,0x340b2a6a,0x9563e636,0x3427aba4,0xf20e0cc5,0x9563e636,0x00000000,0x340b2a6a,0x9563e636,0x3427aba4,0x340b2a6a,0x9563e636,0x3427aba4,0x340b2a6a,0x9563e636,0x3427aba4,0x340b2a6a,0x9563e636,0x3427aba4,0x340b2a6a,0x9563e636,0x3427aba4,0x0000a4a4,0x9563e636,0x3427aba4,0x340b2a6a,0x9563e636,0x3427aba4,0x340b2a6a,0x9563e636,0x3427aba4,0x340b2a6a,0x9563e636,0x3427aba4,0x340b2a6a,0x9563e636,0x0df1f33c,0x340b2a6a,0x00000000,0x3427aba4,0x340b2a6a,0x9563e636,0x3427aba4,0x340b2a6a,0x9563e636,0x3427aba4,0x340b2a6a,0x9563e636,0x3427aba4,0x340b2a6a,0x9563e636,0x3427aba4,0x340b2a6a,0x9563e636,0x0000a4a4,0x340b2a6a,0x9563e636,0x3427aba4,0x340b2a6a,0x9563e636,0x3427aba4,0x340b2a6a,0x9563e636,0x3427aba4,0x340b2a6a,0x9563e636,0x3427aba4,0x340b2a6a,0xf20e0cc5,0x3427aba4,0x00000000,0x9563e636,0x3427aba4,0x340b2a6a,0x9563e636,0x3427aba4,0x340b2a6a,0x9563e636,0x3427aba4,0x340b2a6a,0x9563e636,0x3427aba4,0x340b2a6a,0x9563e636,0x3427aba4,0x340b2a6a,0x0000a4a4,0x3427aba4,0x340b2a6a,0x9563e636,0x3427aba4,0x340b2a6a,0x9563e636,0x3427aba4,0x340b2a6a,0x9563e636,0x3427aba4,0x340b2a6a,0x9563e636,0x3427aba4,0xf20e0cc5,0x9563e636,0x00000000,0x340b2a6a,0x9563e636,0x3427aba4,0x340b2a6a,0x9563e636,0x3427aba4,0x340b2a6a,0x9563e636,0x3427aba4,0x340b2a6a,0x9563e636,0x3427aba4,0x340b2a6a,0x9563e636,0x3427aba4
target triple = "amdgcn-amd-amdhsa"

@shared0 = internal addrspace(3) global [16 x i16] poison, align 16
@shared1 = internal addrspace(3) global [160 x i8] poison, align 16

define amdgpu_kernel void @kernel(ptr addrspace(1) %out, i16 %in0, ptr addrspace(1) %in1, ptr addrspace(1) %in2, ptr addrspace(1) %in3, i16 %in4, i16 %in5, i32 %in6, i32 %in7, ptr addrspace(1) %in8, ptr addrspace(1) %in9, i32 %in10) {
b0:
  %v12 = call i32 @llvm.amdgcn.workitem.id.x()
  %v13 = alloca i32, align 4, addrspace(5)
  %v14 = getelementptr i32, ptr addrspace(1) %in1, i32 %v12
  %v15 = load i32, ptr addrspace(1) %v14, align 4
  %v16 = getelementptr i64, ptr addrspace(1) %in2, i32 %v12
  %v17 = load i64, ptr addrspace(1) %v16, align 8
  %v18 = getelementptr [128 x i8], ptr addrspace(1) %out, i64 %v17
  %v19 = getelementptr i32, ptr addrspace(1) %in3, i32 %v12
  %v20 = load i32, ptr addrspace(1) %v19, align 4
  %v21 = getelementptr [16 x i8], ptr addrspace(3) @shared1, i32 %v15
  store i128 0, ptr addrspace(3) %v21, align 16
  %v22 = trunc i32 %in7 to i1
  br i1 %v22, label %b1, label %b2
b1:
  %v23 = getelementptr i8, ptr addrspace(3) @shared0, i32 8
  store i16 23387, ptr addrspace(3) %v23, align 2
  %v24 = getelementptr i8, ptr addrspace(3) @shared0, i32 16
  store i32 0, ptr addrspace(3) %v24, align 4
  br label %b2
b2:
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %v25 = zext i16 %in5 to i32
  %v26 = getelementptr i8, ptr addrspace(1) %v18, i32 64
  store i32 %v25, ptr addrspace(1) %v26, align 4
  %v27 = sub i32 %v20, 8
  %v28 = xor i16 %in0, %in4
  store volatile i32 7, ptr addrspace(5) %v13, align 4
  %v29 = getelementptr i32, ptr addrspace(1) %in9, i32 %v12
  %v30 = load i32, ptr addrspace(1) %v29, align 4
  switch i32 %v30, label %b5 [ i32 0, label %b3 i32 1, label %b3 i32 2, label %b4 i32 3, label %b3 i32 4, label %b3 i32 5, label %b5 i32 6, label %b5 ]
b3:
  br label %b4
b4:
  %v31 = phi i32 [ %v15, %b2 ], [ %in6, %b3 ]
  %v32 = getelementptr i32, ptr addrspace(1) %in8, i32 %v12
  %v33 = load i32, ptr addrspace(1) %v32, align 4
  br label %b5
b5:
  %v34 = phi i32 [ %in10, %b2 ], [ %in10, %b2 ], [ %in10, %b2 ], [ %v33, %b4 ]
  %v35 = phi i16 [ %v28, %b2 ], [ %v28, %b2 ], [ %v28, %b2 ], [ %in5, %b4 ]
  %v36 = phi i32 [ %v15, %b2 ], [ %v15, %b2 ], [ %v15, %b2 ], [ %v31, %b4 ]
  %v37 = phi i32 [ %v27, %b2 ], [ %v27, %b2 ], [ %v27, %b2 ], [ 8, %b4 ]
  %v38 = zext i16 %v28 to i32
  store i32 %v38, ptr addrspace(1) %v18, align 4
  %v39 = zext i16 %v35 to i32
  %v40 = add i32 %v34, %v39
  %v41 = mul i32 %v40, 31
  %v42 = add i32 %v41, %v37
  %v43 = xor i32 %v42, %v36
  %v44 = getelementptr i8, ptr addrspace(1) %v18, i32 56
  store i32 %v43, ptr addrspace(1) %v44, align 4
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
declare void @llvm.amdgcn.s.barrier()
