; lanesmith: -t amdgpu:gfx942:O2 --block 1 --arg f32=5 --arg f32=1 --arg f32[1] --arg f32[1]
; A maximum with +0.0 and then a minimum with -0.0 become a median, as if the first bound were not the greater, which gives +0.0.
; verdict: miscompile
; affects: 22.1.8 23.1.3
; right: 2=0x80000000
; wrong: 2=0x00000000

define amdgpu_kernel void @kernel(float %x, float %y, ptr addrspace(1) %out, ptr addrspace(1) %other.out) {
  %raised = call float @llvm.maximumnum.f32(float %x, float 0.0)
  %lowered = call float @llvm.minimumnum.f32(float %raised, float -0.0)
  store float %lowered, ptr addrspace(1) %out, align 4
  ; The median is formed only if -0.0 has a second use.
  %other = call float @llvm.maximumnum.f32(float %y, float -0.0)
  store float %other, ptr addrspace(1) %other.out, align 4
  ret void
}

declare float @llvm.maximumnum.f32(float, float)
declare float @llvm.minimumnum.f32(float, float)
