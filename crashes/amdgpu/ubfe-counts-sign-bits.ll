; lanesmith: -t amdgpu:gfx942:O2:noopt --block 1 --arg u32=0xe0000000 --arg u32[1]
; An unsigned bit field at offset 0 is not extracted if the bits above it are sign bits, as if those were zeros.
; verdict: miscompile
; affects: 19.1.7 22.1.8 23.1.3
; right: 1=0x0000000e
; wrong: 1=0xfffffffe

define amdgpu_kernel void @kernel(i32 %word, ptr addrspace(1) %out) {
  %top = ashr i32 %word, 28
  %nibble = call i32 @llvm.amdgcn.ubfe.i32(i32 %top, i32 0, i32 4)
  store i32 %nibble, ptr addrspace(1) %out, align 4
  ret void
}

declare i32 @llvm.amdgcn.ubfe.i32(i32, i32, i32)
