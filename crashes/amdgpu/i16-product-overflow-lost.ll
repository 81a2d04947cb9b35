; lanesmith: -t amdgpu:gfx950:O0 --block 1 --arg u16[2]=0x4000 --arg u32[1]
; The overflow of a 16-bit unsigned product is read from bits 32 to 47 of a 64-bit product, and not from bits 16 to 31.
; verdict: miscompile
; affects: 23.1.3
; right: 1=0x00000001
; wrong: 1=0x00000000

define amdgpu_kernel void @kernel(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %side = load i16, ptr addrspace(1) %in, align 2
  %area = call { i16, i1 } @llvm.umul.with.overflow.i16(i16 %side, i16 %side)
  %overflows = extractvalue { i16, i1 } %area, 1
  %result = zext i1 %overflows to i32
  store i32 %result, ptr addrspace(1) %out, align 4
  ret void
}

declare { i16, i1 } @llvm.umul.with.overflow.i16(i16, i16)
