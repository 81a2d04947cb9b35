; lanesmith: -t amdgpu:gfx950:O2 --block 1 --arg u16[2]
; When si-fold-operands folds a constant source into a scaled fp8 conversion, it clears the op_sel bit that chose the high half of the result.
; verdict: miscompile
; affects: 22.1.8 23.1.3
; right: 0=0x1111,0x3838
; wrong: 0=0x0038,0x2222

define amdgpu_kernel void @kernel(ptr addrspace(1) %out) {
  %packed = call <2 x i16> @llvm.amdgcn.cvt.scalef32.pk.fp8.f16(<2 x i16> <i16 4369, i16 8738>, <2 x half> <half 1.0, half 1.0>, float 1.0, i1 true)
  store <2 x i16> %packed, ptr addrspace(1) %out, align 4
  ret void
}

declare <2 x i16> @llvm.amdgcn.cvt.scalef32.pk.fp8.f16(<2 x i16>, <2 x half>, float, i1)
