; lanesmith: -t amdgpu:gfx950:O2 --block 1 --arg u16=0 --arg u32=0 --arg u32=0xffdfffff --arg u32=0 --arg u32[1]
; A form of carry-out-of-inner-add, as a campaign reduced it.
; verdict: miscompile
; affects: 22.1.8
; fixed-in: 23.1.3
; right: 4=0x00000000
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @kernel(i16 %in0, i32 %in1, i32 %in2, i32 %in3, ptr addrspace(1) %out) {
b0:
  %v5 = call { i32, i1 } @llvm.uadd.with.overflow.i32(i32 %in2, i32 %in2)
  %v6 = extractvalue { i32, i1 } %v5, 0
  %v7 = call { i32, i1 } @llvm.uadd.with.overflow.i32(i32 %in3, i32 %in3)
  %v8 = extractvalue { i32, i1 } %v7, 1
  %v9 = zext i1 %v8 to i32
  %v10 = call { i32, i1 } @llvm.uadd.with.overflow.i32(i32 %v6, i32 %v9)
  %v11 = extractvalue { i32, i1 } %v10, 1
  %v12 = extractvalue { i32, i1 } %v5, 1
  %v13 = extractvalue { i32, i1 } %v10, 1
  %v14 = xor i1 %v12, %v13
  %v15 = zext i1 %v14 to i32
  %v16 = add i32 %v15, 32768
  %v17 = zext i1 %v11 to i32
  %v18 = trunc i32 %v16 to i16
  %v19 = icmp sge i16 %in0, %v18
  br i1 %v19, label %b1, label %b2
b1:
  br label %b3
b2:
  br label %b3
b3:
  %v20 = phi i32 [ %v17, %b1 ], [ %in1, %b2 ]
  store i32 %v20, ptr addrspace(1) %out, align 4
  ret void
}

declare { i32, i1 } @llvm.uadd.with.overflow.i32(i32, i32)
