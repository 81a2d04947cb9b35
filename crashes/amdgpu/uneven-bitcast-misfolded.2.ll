; lanesmith: -t amdgpu:gfx950:O2 --block 1 --arg u16[3]
; A form of uneven-bitcast-misfolded, as a campaign reduced it.
; verdict: miscompile
; affects: 22.1.8
; fixed-in: 23.1.3
; right: 0=0x0001,0x0100,0x0000
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @kernel(ptr addrspace(1) %out) {
b0:
  %v1 = bitcast <2 x i24> <i24 1, i24 1> to <3 x i16>
  store <3 x i16> %v1, ptr addrspace(1) %out, align 8
  ret void
}
