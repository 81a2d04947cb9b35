; lanesmith: -t amdgpu:gfx950:O2 --block 1 --arg bf16[1] --arg bf16=0x0
; A form of zero-minus-x-as-negate, as a campaign reduced it.
; verdict: miscompile
; affects: 22.1.8 23.1.3
; right: 0=0x0000
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @kernel(ptr addrspace(1) %out, bfloat %in) {
b0:
  %v2 = fsub bfloat 0xR0000, %in
  store bfloat %v2, ptr addrspace(1) %out, align 2
  ret void
}
