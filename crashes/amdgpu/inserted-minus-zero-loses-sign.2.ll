; lanesmith: -t amdgpu:gfx950:O2 --block 1 --arg f16=0x0 --arg f16[2]
; A form of inserted-minus-zero-loses-sign, as a campaign reduced it.
; verdict: miscompile
; affects: 22.1.8
; fixed-in: 23.1.3
; right: 1=0x0000,0x8000
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @kernel(half %in, ptr addrspace(1) %out) {
b0:
  %v2 = fpext half %in to float
  %v3 = call <2 x half> @llvm.amdgcn.cvt.pkrtz(float %v2, float 0x8000000000000000)
  store <2 x half> %v3, ptr addrspace(1) %out, align 4
  ret void
}

declare <2 x half> @llvm.amdgcn.cvt.pkrtz(float, float)
