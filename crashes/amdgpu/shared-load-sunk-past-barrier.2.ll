; lanesmith: -t amdgpu:gfx950:O2 --block 66 --arg u32=0x76a5dea5 --arg u64[66]=0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31,32,33,34,35,36,37,38,39,40,41,42,43,44,45,46,47,48,49,50,51,52,53,54,55,56,57,58,59,60,61,62,63,64,65 --arg u32[4]=0x2944b988,0,0x2944b988,0xbe80ffff --arg u32=0x19839628 --arg u32[66] --arg u64=53 --arg u32[66]=0x8621378d,0xed474075,16,0x4a4b591b,0xbe80ffff,0xc17ffffc,0x397fcef2,0x1f0265fa,0x397fcef2,0x4ea9c93e,0x7fff,0xc9b4eb12,0,0x40200000,0x10001,0xb18af87c,0x83c720dc,0xbf71bc8e,0x2944b988,0xff00000,0x7fffff80,15,0xffff --arg u32=0xbf71bc8e --arg u32=1
; A form of shared-load-sunk-past-barrier, as a campaign reduced it.
; verdict: miscompile
; affects: 22.1.8
; fixed-in: 23.1.3
; right: 4=0x198a4f9b,0x198a4f9b,0x198a4f9b,0x198a4f9b,0x198a4f9b,0x198a4f9b,0x198a4f9b,0x198a4f9b,0x198a4f9b,0x198a4f9b,0x198a4f9b,0x198a4f9b,0x198a4f9b,0x198a4f9b,0x198a4f9b,0x198a4f9b,0x198a4f9b,0x198a4f9b,0x198a4f9b,0x198a4f9b,0x198a4f9b,0x198a4f9b,0x198a4f9b,0x198a4f9b,0x198a4f9b,0x198a4f9b,0x198a4f9b,0x198a4f9b,0x198a4f9b,0x198a4f9b,0x198a4f9b,0x198a4f9b,0x198a4f9b,0x198a4f9b,0x198a4f9b,0x198a4f9b,0x198a4f9b,0x198a4f9b,0x198a4f9b,0x198a4f9b,0x198a4f9b,0x198a4f9b,0x198a4f9b,0x198a4f9b,0x198a4f9b,0x198a4f9b,0x198a4f9b,0x198a4f9b,0x198a4f9b,0x198a4f9b,0x198a4f9b,0x198a4f9b,0x198a4f9b,0x198a4f9b,0x198a4f9b,0x198a4f9b,0x198a4f9b,0x198a4f9b,0x198a4f9b,0x198a4f9b,0x198a4f9b,0x198a4f9b,0x198a4f9b,0x198a4f9b,0x198a4f9b,0x198a4f9b
target triple = "amdgcn-amd-amdhsa"

@shared0 = internal addrspace(3) global [1056 x i8] poison, align 16

define amdgpu_kernel void @kernel(i32 %in0, ptr addrspace(1) %in1, ptr addrspace(1) %in2, i32 %in3, ptr addrspace(1) %out, i64 %in4, ptr addrspace(1) %in5, i32 %in6, i32 %in7) {
b0:
  %v9 = call i32 @llvm.amdgcn.workitem.id.x()
  %v10 = getelementptr i64, ptr addrspace(1) %in1, i32 %v9
  %v11 = load i64, ptr addrspace(1) %v10, align 8
  %v12 = getelementptr [16 x i8], ptr addrspace(3) @shared0, i64 %v11
  %v13 = load <4 x i32>, ptr addrspace(1) %in2, align 16
  store <4 x i32> %v13, ptr addrspace(3) %v12, align 16
  br label %b1
b1:
  %v14 = phi i32 [ %in3, %b0 ], [ %v15, %b4 ]
  %v16 = phi i32 [ %in0, %b0 ], [ %v17, %b4 ]
  %v18 = phi i32 [ 0, %b0 ], [ %v19, %b4 ]
  %v20 = and i32 %v16, 3
  %v21 = getelementptr i32, ptr addrspace(3) %v12, i32 %v20
  store i32 %v18, ptr addrspace(3) %v21, align 1
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %v22 = getelementptr [16 x i8], ptr addrspace(3) @shared0, i64 %in4
  %v23 = load i16, ptr addrspace(3) %v22, align 2
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %v24 = trunc i32 %in7 to i1
  br i1 %v24, label %b3, label %b4
b2:
  %v25 = getelementptr i32, ptr addrspace(1) %out, i32 %v9
  store i32 %v15, ptr addrspace(1) %v25, align 4
  ret void
b3:
  %v26 = getelementptr i32, ptr addrspace(1) %in5, i32 %v9
  %v27 = load i32, ptr addrspace(1) %v26, align 4
  br label %b4
b4:
  %v28 = phi i32 [ %v16, %b1 ], [ %v27, %b3 ]
  %v17 = add i32 %v28, %in6
  %v29 = zext i16 %v23 to i32
  %v15 = add i32 %v14, %v29
  %v19 = add i32 %v18, -1
  %v30 = icmp ne i32 %v19, -7
  br i1 %v30, label %b1, label %b2
}

declare i32 @llvm.amdgcn.workitem.id.x()
declare void @llvm.amdgcn.s.barrier()
