; lanesmith: -t amdgpu:gfx942:O2 --block 1 --arg f32=0 --arg u32=5 --arg u32[2]
; Only the second store is wrong: the subtraction becomes a negation.
define amdgpu_kernel void @kernel(float %x, i32 %n, ptr addrspace(1) %out) {
entry:
  %is.odd = trunc i32 %n to i1
  br i1 %is.odd, label %odd, label %join
odd:
  %mixed = mul i32 %n, 77
  store i32 %mixed, ptr addrspace(1) %out
  br label %join
join:
  %below = fsub float 0.0, %x
  %scaled = call float @llvm.fma.f32(float %below, float 4.0, float -0.0)
  %second = getelementptr i32, ptr addrspace(1) %out, i32 1
  store float %scaled, ptr addrspace(1) %second
  ret void
}
