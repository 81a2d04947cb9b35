; lanesmith: -t amdgpu:gfx950:O2 --block 1 --arg u32[1] --arg u32=7 --arg u64[1] --arg u64=0 --arg u32[4]=1,1,0,0
; A form of structurizer-hoists-phi-value, as a campaign reduced it.
; verdict: miscompile
; affects: 22.1.8
; fixed-in: 23.1.3
; right: 2=0x0000000100000000
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @kernel(ptr addrspace(1) %in0, i32 %in1, ptr addrspace(1) %out, i64 %in2, ptr addrspace(1) %in3) {
b0:
  %v5 = alloca [16 x i16], align 16, addrspace(5)
  %v6 = load <4 x i32>, ptr addrspace(1) %in3, align 16
  %v7 = getelementptr i8, ptr addrspace(5) %v5, i32 16
  store <4 x i32> %v6, ptr addrspace(5) %v7, align 16
  switch i32 %in1, label %b2 [ i32 0, label %b1 i32 1, label %b2 i32 2, label %b3 i32 3, label %b4 i32 4, label %b3 i32 5, label %b1 i32 6, label %b3 ]
b1:
  br label %b4
b2:
  %v8 = getelementptr i8, ptr addrspace(5) %v5, i32 16
  store i16 0, ptr addrspace(5) %v8, align 2
  br label %b4
b3:
  store i32 0, ptr addrspace(1) %in0, align 4
  br label %b4
b4:
  %v9 = phi i64 [ 0, %b0 ], [ %in2, %b1 ], [ 0, %b2 ], [ 0, %b3 ]
  %v10 = getelementptr i8, ptr addrspace(5) %v5, i32 16
  %v11 = load i64, ptr addrspace(5) %v10, align 8
  %v12 = add i64 %v9, %v11
  store i64 %v12, ptr addrspace(1) %out, align 8
  ret void
}
