; lanesmith: -t amdgpu:gfx950:O2 --block 1 --arg u64=0 --arg u32[1]=1 --arg u32=0 --arg u32=1 --arg u64[1] --arg u64=1
; A form of structurizer-hoists-phi-value, as a campaign reduced it.
; verdict: miscompile
; affects: 22.1.8
; fixed-in: 23.1.3
; right: 4=0x0000000000000001
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @kernel(i64 %in0, ptr addrspace(1) %in1, i32 %in2, i32 %in3, ptr addrspace(1) %out, i64 %in4) {
b0:
  %v6 = call i32 @llvm.amdgcn.workitem.id.x()
  %v7 = trunc i32 %in3 to i1
  br i1 %v7, label %b4, label %b1
b1:
  br label %b2
b2:
  %v8 = phi i64 [ %in4, %b1 ], [ %in0, %b3 ]
  store i64 %v8, ptr addrspace(1) %out, align 8
  ret void
b3:
  %v9 = getelementptr i32, ptr addrspace(1) %in1, i32 %v6
  %v10 = load i32, ptr addrspace(1) %v9, align 4
  %v11 = trunc i32 %v10 to i1
  br i1 %v11, label %b1, label %b2
b4:
  %v12 = trunc i32 %in2 to i1
  br i1 %v12, label %b4, label %b3
}

declare i32 @llvm.amdgcn.workitem.id.x()
