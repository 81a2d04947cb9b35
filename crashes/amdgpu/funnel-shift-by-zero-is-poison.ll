; lanesmith: -t amdgpu:gfx950:O2 --block 1 --arg u16[2] --arg u16[2]=0,1
; InstCombine turns a funnel shift whose high part is zero into a shift right, which is by 16 for an element whose count is 0.
; verdict: miscompile
; affects: 22.1.8 23.1.3
; control: amdgpu:gfx950:O0
; right: 0=0x0000,0x0000
; wrong: 0=0x0000,0x0001

target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @kernel(ptr addrspace(1) %out, ptr addrspace(1) %in) {
b0:
  %low = load <2 x i16>, ptr addrspace(1) %in, align 4
  %carried = call <2 x i16> @llvm.fshl.v2i16(<2 x i16> zeroinitializer, <2 x i16> %low, <2 x i16> <i16 8, i16 0>)
  store <2 x i16> %carried, ptr addrspace(1) %out, align 4
  ret void
}

declare <2 x i16> @llvm.fshl.v2i16(<2 x i16>, <2 x i16>, <2 x i16>)
