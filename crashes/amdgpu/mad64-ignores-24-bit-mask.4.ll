; lanesmith: -t amdgpu:gfx950:O2 --block 1 --arg u32=1 --arg u64[1]
; A form of mad64-ignores-24-bit-mask, as a campaign reduced it.
; verdict: miscompile
; affects: 22.1.8
; fixed-in: 23.1.3
; right: 1=0xffffffffe20001d1
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @kernel(i32 %in, ptr addrspace(1) %out) {
b0:
  br label %b1
b1:
  %v2 = phi i64 [ 0, %b0 ], [ %v3, %b2 ]
  %v4 = phi i32 [ -30, %b0 ], [ %v5, %b2 ]
  store i64 %v2, ptr addrspace(1) %out, align 8
  %v6 = icmp ne i32 %v4, 0
  br i1 %v6, label %b2, label %b3
b2:
  %v7 = call i64 @llvm.amdgcn.mul.u24.i64(i32 %v4, i32 %in)
  %v3 = sub i64 %v2, %v7
  %v5 = add i32 %v4, 1
  br label %b1
b3:
  ret void
}

declare i64 @llvm.amdgcn.mul.u24.i64(i32, i32)
