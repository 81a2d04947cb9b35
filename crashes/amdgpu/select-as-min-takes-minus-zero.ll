; lanesmith: -t amdgpu:gfx942:O2 --block 1 --arg f32[1] --arg f32=0x80000000
; The choice x < 0 ? x : 0 becomes v_min_f32 without nsz, which gives -0.0 for -0.0.
; verdict: miscompile
; affects: 19.1.7 22.1.8 23.1.3
; control: amdgpu:gfx942:O0
; right: 0=0x00000000
; wrong: 0=0x80000000

target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @kernel(ptr addrspace(1) %out, float %in) {
b0:
  %not.below = fcmp ule float 0x0000000000000000, %in
  %result = select i1 %not.below, float 0x0000000000000000, float %in
  store float %result, ptr addrspace(1) %out, align 4
  ret void
}
