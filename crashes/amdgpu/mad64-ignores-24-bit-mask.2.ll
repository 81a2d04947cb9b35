; lanesmith: -t amdgpu:gfx950:O2 --block 1 --arg u64[1]
; A form of mad64-ignores-24-bit-mask, as a campaign reduced it.
; verdict: miscompile
; affects: 22.1.8
; fixed-in: 23.1.3
; right: 0=0x00000000007a41b2
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @kernel(ptr addrspace(1) %out) {
b0:
  %v1 = call i64 @llvm.amdgcn.mul.u24.i64(i32 -2055585359, i32 1)
  %v2 = add i64 1, %v1
  store i64 %v2, ptr addrspace(1) %out, align 8
  ret void
}

declare i64 @llvm.amdgcn.mul.u24.i64(i32, i32)
