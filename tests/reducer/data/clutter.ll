; lanesmith: -t amdgpu:gfx942:O2 --block 1 --arg u32[1] --arg u32=5
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @mix(ptr addrspace(1) %out, i32 %x) #0 {
  %a = mul i32 %x, 3
  %b = udiv i32 7, %a, !note !0
  %c = add i32 %b, %x
  store i32 %c, ptr addrspace(1) %out, align 4, !note !0
  ret void
}

attributes #0 = { cold nounwind "first" "second" }
!0 = !{}
