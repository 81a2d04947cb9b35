; lanesmith: -t nvptx:sm_90:O2 --block 1 --arg f16=1 --arg i32=-100 --arg f16[1]
; The expansion of a half ldexp scales down by 2^-20 at most, so a result that should be 0 is not.
; verdict: miscompile
; affects: 19.1.7 22.1.8 23.1.3
; right: 2=0x0000
; wrong: 2=0x0010

define ptx_kernel void @kernel(half %x, i32 %exponent, ptr addrspace(1) %out) {
  %result = call half @llvm.ldexp.f16.i32(half %x, i32 %exponent)
  store half %result, ptr addrspace(1) %out, align 2
  ret void
}

declare half @llvm.ldexp.f16.i32(half, i32)
