; lanesmith: -t amdgpu:gfx950:O2 --block 1 --arg u64[1] --arg u64[2]=0x8000000000000001,0xffffffff9ea386f9
; A form of carry-out-of-inner-add, as a campaign reduced it.
; verdict: miscompile
; affects: 22.1.8
; fixed-in: 23.1.3
; right: 0=0x7fffffff9ea386fa
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @kernel(ptr addrspace(1) %out, ptr addrspace(1) %in) {
b0:
  %v2 = load <2 x i64>, ptr addrspace(1) %in, align 16
  %v3 = call i64 @llvm.vector.reduce.mul.v2i64(<2 x i64> %v2)
  %v4 = call i64 @llvm.uadd.sat.i64(i64 %v3, i64 1)
  store i64 %v4, ptr addrspace(1) %out, align 8
  ret void
}

declare i64 @llvm.vector.reduce.mul.v2i64(<2 x i64>)
declare i64 @llvm.uadd.sat.i64(i64, i64)
