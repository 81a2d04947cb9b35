; lanesmith: -t amdgpu:gfx950:O2 --block 1 --arg bf16=1 --arg bf16[1]
; A bfloat maximum with nnan becomes fmaxnum_ieee, which has no bfloat pattern.
; verdict: compiler-crash
; affects: 22.1.8
; fixed-in: 23.1.3
; disputed: LangRef, llvm.maximum: not all targets support all types, and bfloat may be one that this target does not.
; message: bf16 = fmaxnum_ieee

define amdgpu_kernel void @kernel(bfloat %x, ptr addrspace(1) %out) {
  %most = call nnan bfloat @llvm.maximum.bf16(bfloat %x, bfloat 0.0)
  store bfloat %most, ptr addrspace(1) %out, align 2
  ret void
}

declare bfloat @llvm.maximum.bf16(bfloat, bfloat)
