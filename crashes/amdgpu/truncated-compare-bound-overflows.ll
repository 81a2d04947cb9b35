; lanesmith: -t amdgpu:gfx950:O2 --block 1 --arg f32=0xff5a3d23 --arg u32[1]
; InstCombine moves a comparison with a bfloat of magnitude 2^127 or more in front of the fptrunc, and takes the largest float's magnitude for its bound.
; verdict: miscompile
; affects: 22.1.8 23.1.3
; control: amdgpu:gfx950:O0
; right: 1=0x00000000
; wrong: 1=0x00000001

target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @kernel(float %in, ptr addrspace(1) %out) {
b0:
  %narrow = fptrunc float %in to bfloat
  %at.least = fcmp uge bfloat %narrow, 0xRFF00
  %result = zext i1 %at.least to i32
  store i32 %result, ptr addrspace(1) %out, align 4
  ret void
}
