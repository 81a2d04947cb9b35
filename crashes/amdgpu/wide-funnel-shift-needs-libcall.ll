; lanesmith: -t amdgpu:gfx950:O2 --block 1 --arg u64[2]=3,0 --arg u64[2]
; A funnel shift of an i114 takes its count modulo 114 through a 128-bit library call, which AMDGPU does not have.
; verdict: compiler-crash
; affects: 22.1.8 23.1.3
; disputed: LangRef, llvm.fshl: not all targets support all bit widths, and i114 is no width of this one.
; message: unsupported library call operation

define amdgpu_kernel void @kernel(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %wide = load i128, ptr addrspace(1) %in, align 16
  %x = trunc i128 %wide to i114
  %shifted = call i114 @llvm.fshl.i114(i114 %x, i114 0, i114 %x)
  %result = zext i114 %shifted to i128
  store i128 %result, ptr addrspace(1) %out, align 16
  ret void
}

declare i114 @llvm.fshl.i114(i114, i114, i114)
