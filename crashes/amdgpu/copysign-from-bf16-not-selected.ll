; lanesmith: -t amdgpu:gfx950:O2 --block 1 --arg f16=1 --arg bf16=1 --arg f16[1]
; A half copysign whose sign comes from a bfloat loses the conversions between them, and no pattern takes the two types together.
; verdict: compiler-crash
; affects: 22.1.8 23.1.3
; message: f16 = fcopysign

define amdgpu_kernel void @kernel(half %magnitude, bfloat %sign, ptr addrspace(1) %out) {
  %wide = fpext bfloat %sign to float
  %narrow = fptrunc float %wide to half
  %result = call half @llvm.copysign.f16(half %magnitude, half %narrow)
  store half %result, ptr addrspace(1) %out, align 2
  ret void
}

declare half @llvm.copysign.f16(half, half)
