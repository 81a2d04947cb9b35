; lanesmith: -t amdgpu:gfx950:O2 --block 1 --arg u32[2]
; opt folds a bitcast of a constant from <3 x i16> to <2 x i24> as if each element became one of the result's.
; verdict: miscompile
; affects: 22.1.8
; fixed-in: 23.1.3
; right: 0=0x00010001,0x00000100
; wrong: 0=0x00000001,0x00000001

target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @kernel(ptr addrspace(1) %out) {
b0:
  %pair = bitcast <3 x i16> <i16 1, i16 1, i16 1> to <2 x i24>
  %wide = zext <2 x i24> %pair to <2 x i32>
  store <2 x i32> %wide, ptr addrspace(1) %out, align 8
  ret void
}
