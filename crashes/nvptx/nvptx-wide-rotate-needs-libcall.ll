; lanesmith: -t nvptx:sm_90:O2 --block 1 --arg u64[2]=3,0 --arg u64[2]
; A rotate of an i74 takes its count modulo 74 through a 128-bit library call, which NVPTX does not have.
; verdict: compiler-crash
; affects: 22.1.8
; fixed-in: 23.1.3
; disputed: LangRef, llvm.fshl: not all targets support all bit widths, and i74 is no width of this one.
; message: unsupported library call operation

define ptx_kernel void @kernel(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %wide = load i128, ptr addrspace(1) %in, align 16
  %x = trunc i128 %wide to i74
  %rotated = call i74 @llvm.fshl.i74(i74 %x, i74 %x, i74 %x)
  %result = zext i74 %rotated to i128
  store i128 %result, ptr addrspace(1) %out, align 16
  ret void
}

declare i74 @llvm.fshl.i74(i74, i74, i74)
