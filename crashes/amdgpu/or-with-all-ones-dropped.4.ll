; lanesmith: -t amdgpu:gfx950:O2 --block 1 --arg u32[1] --arg u64[1] --arg u64=0
; A form of or-with-all-ones-dropped, as a campaign reduced it.
; verdict: miscompile
; affects: 22.1.8
; fixed-in: 23.1.3
; right: 1=0xffffffffffffffff
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @kernel(ptr addrspace(1) %in0, ptr addrspace(1) %out, i64 %in1) {
b0:
  %v3 = load i16, ptr addrspace(1) %in0, align 2
  %v4 = zext i16 %v3 to i64
  %v5 = xor i64 %v4, -1
  %v6 = or i64 %v5, %in1
  store i64 %v6, ptr addrspace(1) %out, align 8
  ret void
}
