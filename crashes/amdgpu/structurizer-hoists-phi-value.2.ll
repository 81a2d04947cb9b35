; lanesmith: -t amdgpu:gfx950:O2 --block 1 --arg u32[1] --arg u32[18] --arg u32=1 --arg u32=139 --arg u64=0 --arg u32=0 --arg u32=0
; A form of structurizer-hoists-phi-value, as a campaign reduced it.
; verdict: miscompile
; affects: 22.1.8
; fixed-in: 23.1.3
; right: 1=0x00000000,0x00000000,0x00000000,0x00000000,0x00000000,0x00000000,0x00000000,0x00000000,0x00000001,0x00000000,0x00000000,0x00000000,0x00000000,0x00000000,0x00000000,0x00000000,0x00000001,0x00000000
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @kernel(ptr addrspace(1) %in0, ptr addrspace(1) %out, i32 %in1, i32 %in2, i64 %in3, i32 %in4, i32 %in5) {
b0:
  switch i32 %in2, label %b2 [ i32 0, label %b3 i32 81, label %b1 i32 162, label %b1 ]
b1:
  store i32 %in5, ptr addrspace(1) %out, align 4
  br label %b4
b2:
  %v7 = zext i32 %in1 to i64
  br label %b4
b3:
  %v8 = load i32, ptr addrspace(1) %in0, align 4
  br label %b4
b4:
  %v9 = phi i32 [ %in4, %b1 ], [ %in4, %b2 ], [ %v8, %b3 ]
  %v10 = phi i64 [ %in3, %b1 ], [ %v7, %b2 ], [ %in3, %b3 ]
  %v11 = add i32 %v9, %in1
  %v12 = getelementptr i8, ptr addrspace(1) %out, i32 64
  store i64 %v10, ptr addrspace(1) %v12, align 8
  %v13 = getelementptr i8, ptr addrspace(1) %out, i32 32
  %v14 = addrspacecast ptr addrspace(1) %v13 to ptr
  store i32 %v11, ptr %v14, align 4
  ret void
}
