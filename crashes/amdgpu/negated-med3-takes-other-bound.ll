; lanesmith: -t amdgpu:gfx950:O2 --block 1 --arg f32[1] --arg f32=0x7fc00000
; The negation of a clamp is moved onto the sources of v_med3_f32, which gives the least of them for a NaN, and so the other bound.
; verdict: miscompile
; affects: 22.1.8
; fixed-in: 23.1.3
; control: amdgpu:gfx950:O0
; right: 0=0x40000000
; wrong: 0=0x80000000

target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @kernel(ptr addrspace(1) %out, float %x) {
  %scaled = fmul float %x, 3.0
  %raised = call float @llvm.maximumnum.f32(float %scaled, float -2.0)
  %clamped = call float @llvm.minimumnum.f32(float %raised, float 0.0)
  %negated = fneg float %clamped
  store float %negated, ptr addrspace(1) %out, align 4
  ret void
}
