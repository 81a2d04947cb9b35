; lanesmith: -t amdgpu:gfx950:O2 --block 1 --arg u32=0 --arg u32[1] --arg u32=0xfffffff0 --arg u32=0 --arg u32=1 --arg u32=0 --arg u32=0
; A form of hoisted-phi-value-lost-on-second-path, as a campaign reduced it.
; verdict: miscompile
; affects: 22.1.8 23.1.3
; right: 1=0x00000000
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @kernel(i32 %in0, ptr addrspace(1) %out, i32 %in1, i32 %in2, i32 %in3, i32 %in4, i32 %in5) {
b0:
  switch i32 %in1, label %b1 [ i32 -17, label %b4 i32 -16, label %b2 i32 -15, label %b1 ]
b1:
  %v7 = xor i32 %in5, %in4
  br label %b3
b2:
  %v8 = phi i32 [ %in0, %b0 ], [ 0, %b4 ]
  %v9 = add i32 %in5, 1
  br label %b3
b3:
  %v10 = phi i32 [ %in2, %b1 ], [ %v8, %b2 ]
  %v11 = phi i32 [ %in5, %b1 ], [ %v9, %b2 ]
  %v12 = phi i32 [ %v7, %b1 ], [ %in3, %b2 ]
  %v13 = sub i32 %v11, %v10
  %v14 = xor i32 %v13, %v12
  store i32 %v14, ptr addrspace(1) %out, align 4
  ret void
b4:
  br label %b2
}
