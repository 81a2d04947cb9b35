; lanesmith: -t amdgpu:gfx950:O2 --block 1 --arg u32[32]=0x8d7e90a5,0x4690737a,0x2a14eac --arg u32=127 --arg u32=127 --arg u32[1]=3
; A form of hoisted-phi-value-lost-on-second-path, as a campaign reduced it.
; verdict: miscompile
; affects: 22.1.8 23.1.3
; right: 0=0x8d7e90a5,0x4690737a,0x02a14eac,0x8d7e90a5,0x4690737a,0x02a14eac,0x8d7e90a5,0x4690737a,0x02a14eac,0x8d7e90a5,0x4690737a,0x02a14eac,0x7f70009b,0x8d0ca677,0x02a14eac,0x8d7e90a5,0x4690737a,0x02a14eac,0x8d7e90a5,0x0000007f,0x0000007f,0x8d7e90a5,0x4690737a,0x02a14eac,0x8d7e90a5,0x4690737a,0x02a14eac,0x8d7e90a5,0x4690737a,0x02a14eac,0x8d7e90a5,0x4690737a
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @kernel(ptr addrspace(1) %out, i32 %in0, i32 %in1, ptr addrspace(1) %in2) {
b0:
  %v4 = call i32 @llvm.amdgcn.workitem.id.x()
  %v5 = bitcast i32 %in1 to i32
  %v6 = getelementptr i32, ptr addrspace(1) %in2, i32 %v4
  %v7 = load i32, ptr addrspace(1) %v6, align 4
  switch i32 %v7, label %b2 [ i32 0, label %b3 i32 1, label %b3 i32 2, label %b1 ]
b1:
  %v8 = call i32 @llvm.abs.i32(i32 %v5, i1 false)
  %v9 = zext i1 false to i32
  %v10 = getelementptr i8, ptr addrspace(1) %out, i32 64
  store i32 %v9, ptr addrspace(1) %v10, align 4
  br label %b2
b2:
  %v11 = phi i32 [ %in0, %b0 ], [ %v8, %b1 ]
  %v12 = call i32 @llvm.abs.i32(i32 %v5, i1 false)
  %v13 = getelementptr i8, ptr addrspace(1) %out, i32 76
  store i32 %v12, ptr addrspace(1) %v13, align 4
  %v14 = getelementptr i8, ptr addrspace(1) %out, i32 80
  store i32 %v11, ptr addrspace(1) %v14, align 4
  br label %b3
b3:
  %v15 = getelementptr i8, ptr addrspace(1) %out, i32 48
  store i64 -8283062582471819109, ptr addrspace(1) %v15, align 8
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
declare i32 @llvm.abs.i32(i32, i1)
