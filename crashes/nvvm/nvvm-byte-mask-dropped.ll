; lanesmith: -t nvvm:sm_100:O3 --block 1 --arg u16[1]=0xcb05 --arg u16[1]
; Of an i16 from a read-only load, the whole value is used where only its low byte is wanted.
; verdict: miscompile
; affects: 13.2.51
; fixed-in: 13.5.79
; control: nvvm:sm_100:O0
; right: 1=0x1cf7
; wrong: 1=0x15f7
define ptx_kernel void @kernel(ptr addrspace(1) noalias %in, ptr addrspace(1) %out) {
  %half = load i16, ptr addrspace(1) %in, align 2
  %swapped = call i16 @llvm.bswap.i16(i16 %half)
  %byte = lshr i16 %swapped, 8
  %product = mul i16 %swapped, %byte
  store i16 %product, ptr addrspace(1) %out, align 2
  ret void
}

declare i16 @llvm.bswap.i16(i16)
