; lanesmith: -t amdgpu:gfx950:O2 --block 1 --arg u32=1 --arg u32=0 --arg u32=1 --arg u32[4]=0xb39df126,0,0,0 --arg u64[1]
; A form of structurizer-hoists-phi-value, as a campaign reduced it.
; verdict: miscompile
; affects: 22.1.8
; fixed-in: 23.1.3
; right: 4=0x96fb17da00000000
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @kernel(i32 %in0, i32 %in1, i32 %in2, ptr addrspace(1) %in3, ptr addrspace(1) %out) {
b0:
  %v5 = alloca [16 x i16], align 16, addrspace(5)
  %v6 = addrspacecast ptr addrspace(5) %v5 to ptr
  store i128 3013472550, ptr %v6, align 16
  %v7 = load <4 x i32>, ptr addrspace(1) %in3, align 16
  %v8 = getelementptr i8, ptr addrspace(5) %v5, i32 16
  store <4 x i32> %v7, ptr addrspace(5) %v8, align 16
  br label %b4
b1:
  store <4 x i32> zeroinitializer, ptr addrspace(5) %v5, align 16
  %v9 = trunc i32 %in0 to i1
  br i1 %v9, label %b2, label %b3
b2:
  %v10 = getelementptr i8, ptr addrspace(5) %v5, i32 28
  store i32 -1761929254, ptr addrspace(5) %v10, align 4
  br label %b3
b3:
  %v11 = load i64, ptr addrspace(5) %v5, align 8
  %v12 = getelementptr i8, ptr addrspace(5) %v5, i32 24
  %v13 = load i64, ptr addrspace(5) %v12, align 8
  %v14 = xor i64 %v11, %v13
  store i64 %v14, ptr addrspace(1) %out, align 8
  ret void
b4:
  %v15 = trunc i32 %in1 to i1
  br i1 %v15, label %b4, label %b5
b5:
  %v16 = trunc i32 %in2 to i1
  br i1 %v16, label %b1, label %b2
}
