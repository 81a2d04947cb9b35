; lanesmith: -t amdgpu:gfx950:O2 --block 1 --arg u8[1] --arg u8=11
; A form of dot4-takes-and-for-add, as a campaign reduced it.
; verdict: miscompile
; affects: 22.1.8 23.1.3
; right: 0=0xf8
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @kernel(ptr addrspace(1) %out, i8 %in) {
b0:
  %v2 = mul i8 %in, %in
  %v3 = call i8 @llvm.sadd.sat.i8(i8 %in, i8 %v2)
  %v4 = add i8 %v3, %v2
  store i8 %v4, ptr addrspace(1) %out, align 1
  ret void
}

declare i8 @llvm.sadd.sat.i8(i8, i8)
