; lanesmith: -t amdgpu:gfx950:O2 --block 1 --arg u8[4]=161,204,0,0 --arg u32[4]
; A form of sdwa-sign-spills-past-16, as a campaign reduced it.
; verdict: miscompile
; affects: 22.1.8
; fixed-in: 23.1.3
; right: 1=0x7fd08000,0x7fe60000,0x00000000,0x00000000
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @kernel(ptr addrspace(1) %in, ptr addrspace(1) %out) {
b0:
  %v2 = call i32 @llvm.amdgcn.workitem.id.x()
  %v3 = getelementptr <4 x i8>, ptr addrspace(1) %in, i32 %v2
  %v4 = load <4 x i8>, ptr addrspace(1) %v3, align 4
  %v5 = sext <4 x i8> %v4 to <4 x i16>
  %v6 = zext <4 x i16> %v5 to <4 x i32>
  %v7 = mul <4 x i32> %v6, <i32 32768, i32 32768, i32 4, i32 32768>
  store <4 x i32> %v7, ptr addrspace(1) %out, align 16
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
