; lanesmith: -t amdgpu:gfx950:O2 --block 1 --arg u32[3]=0x3e700000,0x1fff,0x80000000 --arg u8[1]
; A form of sdwa-float-operand-loses-sext, as a campaign reduced it.
; verdict: miscompile
; affects: 22.1.8 23.1.3
; right: 1=0x01
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @kernel(ptr addrspace(1) %in, ptr addrspace(1) %out) {
b0:
  %v2 = getelementptr i8, ptr addrspace(1) %in, i32 10
  %v3 = load i16, ptr addrspace(1) %v2, align 2
  %v4 = trunc i16 %v3 to i8
  %v5 = sext i16 %v3 to i32
  %v6 = bitcast i32 %v5 to float
  %v7 = fmul float %v6, 0x0000000000000000
  %v8 = fcmp uno float %v7, 0x0000000000000000
  %v9 = select i1 %v8, float 0x36A0000000000000, float %v7
  %v10 = bitcast float %v9 to i32
  %v11 = trunc i32 %v10 to i4
  %v12 = zext i4 %v11 to i8
  %v13 = add i8 %v12, %v4
  store i8 %v13, ptr addrspace(1) %out, align 1
  ret void
}
