; lanesmith: -t amdgpu:gfx950:O2 --block 1 --arg f16[1] --arg f32[4]=0x80000000,0xc3a80000,0x0,0x0
; A form of mixlo-adds-plus-zero, as a campaign reduced it.
; verdict: miscompile
; affects: 22.1.8 23.1.3
; right: 0=0x8000
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @kernel(ptr addrspace(1) %out, ptr addrspace(1) %in) {
b0:
  %v2 = load <4 x float>, ptr addrspace(1) %in, align 16
  %v3 = call <4 x float> @llvm.ldexp.v4f32.v4i32(<4 x float> %v2, <4 x i32> <i32 -22, i32 -22, i32 -22, i32 -22>)
  %v4 = extractelement <4 x float> %v3, i32 0
  %v5 = fptrunc float %v4 to half
  store half %v5, ptr addrspace(1) %out, align 2
  ret void
}

declare <4 x float> @llvm.ldexp.v4f32.v4i32(<4 x float>, <4 x i32>)
