; lanesmith: -t amdgpu:gfx950:O2 --block 1 --arg u32=1 --arg f32[1]
; instcombine takes a conversion to half to be exact if the integer has few significant bits, and so loses its overflow to infinity.
; verdict: miscompile
; affects: 22.1.8 23.1.3
; right: 1=0x7f800000
; wrong: 1=0x4e800000

define amdgpu_kernel void @kernel(i32 %n, ptr addrspace(1) %out) {
  %large = shl i32 %n, 30
  %short = uitofp i32 %large to half
  %result = fpext half %short to float
  store float %result, ptr addrspace(1) %out, align 4
  ret void
}
