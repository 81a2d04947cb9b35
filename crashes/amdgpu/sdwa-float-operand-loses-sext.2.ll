; lanesmith: -t amdgpu:gfx950:O2 --block 1 --arg u32[1] --arg u32=0 --arg u16[1]=0xff80 --arg u32[1]
; A form of sdwa-float-operand-loses-sext, as a campaign reduced it.
; verdict: miscompile
; affects: 22.1.8 23.1.3
; right: 3=0x00000001
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @kernel(ptr addrspace(1) %in0, i32 %in1, ptr addrspace(1) %in2, ptr addrspace(1) %out) {
b0:
  %v4 = load i16, ptr addrspace(1) %in2, align 2
  %v5 = trunc i32 %in1 to i1
  br i1 %v5, label %b1, label %b2
b1:
  store i32 0, ptr addrspace(1) %in0, align 4
  br label %b2
b2:
  %v6 = sext i16 %v4 to i32
  %v7 = bitcast i32 %v6 to float
  %v8 = fcmp uno float %v7, 0x0000000000000000
  %v9 = zext i1 %v8 to i32
  store i32 %v9, ptr addrspace(1) %out, align 4
  ret void
}
