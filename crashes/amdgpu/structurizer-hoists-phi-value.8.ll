; lanesmith: -t amdgpu:gfx950:O2 --block 1 --arg u32=0 --arg u32[1] --arg u32=0 --arg bf16=0xd16a
; A form of structurizer-hoists-phi-value, as a campaign reduced it.
; verdict: miscompile
; affects: 22.1.8
; fixed-in: 23.1.3
; right: 1=0x0000516b
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @kernel(i32 %in0, ptr addrspace(1) %out, i32 %in1, bfloat %in2) {
b0:
  switch i32 %in0, label %b1 [ i32 0, label %b2 i32 49, label %b3 i32 98, label %b4 ]
b1:
  br label %b2
b2:
  %v4 = phi i32 [ 0, %b0 ], [ %in1, %b1 ]
  %v5 = xor i32 %v4, 1
  br label %b3
b3:
  %v6 = phi i32 [ 0, %b0 ], [ %v5, %b2 ]
  %v7 = call bfloat @llvm.fabs.bf16(bfloat %in2)
  %v8 = bitcast bfloat %v7 to i16
  %v9 = zext i16 %v8 to i32
  br label %b5
b4:
  %v10 = bitcast bfloat %in2 to i16
  %v11 = zext i16 %v10 to i32
  br label %b5
b5:
  %v12 = phi i32 [ %v11, %b4 ], [ %v9, %b3 ]
  %v13 = phi i32 [ 0, %b4 ], [ %v6, %b3 ]
  %v14 = add i32 %v12, %v13
  store i32 %v14, ptr addrspace(1) %out, align 4
  ret void
}

declare bfloat @llvm.fabs.bf16(bfloat)
