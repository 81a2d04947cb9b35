; lanesmith: -t amdgpu:gfx950:O2 --block 1 --arg u32=1 --arg f32[1]
; A form of int-to-f16-overflow-lost, as a campaign reduced it.
; verdict: miscompile
; affects: 22.1.8 23.1.3
; right: 1=0x7f800000
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @kernel(i32 %in, ptr addrspace(1) %out) {
b0:
  %v2 = call { i32, i1 } @llvm.smul.with.overflow.i32(i32 %in, i32 -2147483648)
  %v3 = extractvalue { i32, i1 } %v2, 0
  %v4 = uitofp i32 %v3 to half
  %v5 = fpext half %v4 to float
  store float %v5, ptr addrspace(1) %out, align 4
  ret void
}

declare { i32, i1 } @llvm.smul.with.overflow.i32(i32, i32)
