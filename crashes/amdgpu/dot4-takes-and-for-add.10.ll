; lanesmith: -t amdgpu:gfx950:O2 --block 1 --arg u32=0 --arg u32[1] --arg u8[2]=1,0 --arg u32=0
; A form of dot4-takes-and-for-add, as a campaign reduced it.
; verdict: miscompile
; affects: 22.1.8 23.1.3
; right: 1=0xffffffff
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @kernel(i32 %in0, ptr addrspace(1) %out, ptr addrspace(1) %in1, i32 %in2) {
b0:
  %v4 = load <2 x i8>, ptr addrspace(1) %in1, align 2
  %v5 = sext <2 x i8> %v4 to <2 x i32>
  %v6 = mul <2 x i32> %v5, %v5
  %v7 = extractelement <2 x i32> %v6, i32 0
  %v8 = call i32 @llvm.umin.i32(i32 %v7, i32 %in0)
  %v9 = sub i32 %in2, %v8
  %v10 = sub i32 %v9, %v7
  store i32 %v10, ptr addrspace(1) %out, align 4
  ret void
}

declare i32 @llvm.umin.i32(i32, i32)
