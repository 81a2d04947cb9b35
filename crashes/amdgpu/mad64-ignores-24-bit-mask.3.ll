; lanesmith: -t amdgpu:gfx950:O2 --block 1 --arg u64[1] --arg u32[1]=0x4000001
; A form of mad64-ignores-24-bit-mask, as a campaign reduced it.
; verdict: miscompile
; affects: 22.1.8
; fixed-in: 23.1.3
; right: 0=0x0000000000000002
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @kernel(ptr addrspace(1) %out, ptr addrspace(1) %in) {
b0:
  %v2 = call i32 @llvm.amdgcn.workitem.id.x()
  %v3 = getelementptr i32, ptr addrspace(1) %in, i32 %v2
  %v4 = load i32, ptr addrspace(1) %v3, align 4
  %v5 = trunc i32 %v4 to i24
  %v6 = zext i24 %v5 to i64
  %v7 = zext i24 %v5 to i64
  %v8 = mul i64 %v6, %v7
  %v9 = add i64 %v8, 1
  store i64 %v9, ptr addrspace(1) %out, align 8
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
