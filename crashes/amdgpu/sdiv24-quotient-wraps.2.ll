; lanesmith: -t amdgpu:gfx950:O2 --block 1 --arg u32[1] --arg u32=0xffff0000
; A form of sdiv24-quotient-wraps, as a campaign reduced it.
; verdict: miscompile
; affects: 22.1.8
; fixed-in: 23.1.3
; right: 0=0x00000100
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @kernel(ptr addrspace(1) %out, i32 %in) {
b0:
  %v2 = ashr i32 %in, 23
  %v3 = sdiv i32 -256, %v2
  store i32 %v3, ptr addrspace(1) %out, align 4
  ret void
}
