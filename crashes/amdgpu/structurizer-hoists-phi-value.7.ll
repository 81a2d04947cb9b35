; lanesmith: -t amdgpu:gfx950:O2 --block 1 --arg u32=0 --arg u32=0 --arg u32[1] --arg u16=0 --arg u32=1 --arg u32=0
; A form of structurizer-hoists-phi-value, as a campaign reduced it.
; verdict: miscompile
; affects: 22.1.8
; fixed-in: 23.1.3
; right: 2=0x00000000
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @kernel(i32 %in0, i32 %in1, ptr addrspace(1) %out, i16 %in2, i32 %in3, i32 %in4) {
b0:
  switch i32 %in3, label %b1 [ i32 0, label %b2 i32 1, label %b3 i32 2, label %b1 ]
b1:
  br label %b4
b2:
  br label %b3
b3:
  %v6 = phi i32 [ %in0, %b0 ], [ %in1, %b2 ]
  %v7 = zext i16 %in2 to i32
  br label %b4
b4:
  %v8 = phi i32 [ %in4, %b1 ], [ %v7, %b3 ]
  %v9 = phi i32 [ %in0, %b1 ], [ %v6, %b3 ]
  %v10 = zext i16 %in2 to i32
  %v11 = add i32 %v10, %v9
  %v12 = add i32 %v11, %v8
  store i32 %v12, ptr addrspace(1) %out, align 4
  ret void
}
