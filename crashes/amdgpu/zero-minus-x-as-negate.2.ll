; lanesmith: -t amdgpu:gfx950:O2 --block 1 --arg bf16=0x0 --arg bf16[1]
; A form of zero-minus-x-as-negate, as a campaign reduced it.
; verdict: miscompile
; affects: 22.1.8 23.1.3
; right: 1=0x0000
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @kernel(bfloat %in, ptr addrspace(1) %out) {
b0:
  %v2 = fneg bfloat %in
  %v3 = fadd bfloat 0xR0000, %v2
  store bfloat %v3, ptr addrspace(1) %out, align 2
  ret void
}
