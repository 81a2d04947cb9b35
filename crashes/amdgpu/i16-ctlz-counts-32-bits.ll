; lanesmith: -t amdgpu:gfx950:O2 --block 1 --arg u16=1 --arg u16[1]
; A 16-bit count of leading zeros that selects -1 for 0 becomes a 32-bit count, which is 16 too large.
; verdict: miscompile
; affects: 22.1.8 23.1.3
; right: 1=0x000f
; wrong: 1=0x001f

define amdgpu_kernel void @kernel(i16 %x, ptr addrspace(1) %out) {
  %is.zero = icmp eq i16 %x, 0
  %zeros = call i16 @llvm.ctlz.i16(i16 %x, i1 false)
  %result = select i1 %is.zero, i16 -1, i16 %zeros
  store i16 %result, ptr addrspace(1) %out, align 2
  ret void
}

declare i16 @llvm.ctlz.i16(i16, i1)
