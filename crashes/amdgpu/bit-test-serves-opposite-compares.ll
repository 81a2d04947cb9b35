; lanesmith: -t amdgpu:gfx950:O2 --block 1 --arg u32=0 --arg u64[2]
; peephole-opt replaces the tests x & 1 != 0 and x & 1 == 0 by one s_bitcmp0_b32, so both selects read the same SCC.
; verdict: miscompile
; affects: 22.1.8
; fixed-in: 23.1.3
; control: amdgpu:gfx950:O0
; right: 1=0x0000000000000001,0x0000000000000000
; wrong: 1=0x0000000000000001,0x0000000000000001

target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @kernel(i32 %in, ptr addrspace(1) %out) {
b0:
  %index = and i32 %in, 1
  %pair = insertelement <2 x i47> zeroinitializer, i47 1, i32 %index
  %wide = zext <2 x i47> %pair to <2 x i64>
  store <2 x i64> %wide, ptr addrspace(1) %out, align 16
  ret void
}
