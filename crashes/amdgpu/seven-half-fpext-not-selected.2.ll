; lanesmith: -t amdgpu:gfx950:O2 --block 1 --arg u32[7] --arg f16[7]
; A form of seven-half-fpext-not-selected, as a campaign reduced it.
; verdict: compiler-crash
; affects: 22.1.8 23.1.3
; message: signal 11
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @kernel(ptr addrspace(1) %out, ptr addrspace(1) %in) {
b0:
  %v2 = load <7 x half>, ptr addrspace(1) %in, align 16
  %v3 = fpext <7 x half> %v2 to <7 x float>
  %v4 = insertelement <7 x float> %v3, float 0x0000000000000000, i32 0
  %v5 = fcmp uno <7 x float> %v4, zeroinitializer
  %v6 = zext <7 x i1> %v5 to <7 x i32>
  store <7 x i32> %v6, ptr addrspace(1) %out, align 16
  ret void
}
