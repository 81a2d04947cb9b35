; lanesmith: -t amdgpu:gfx950:O2 --block 1 --arg u32[1] --arg u16[1]=0xf58a --arg u32=0
; A form of sign-byte-taken-from-data, as a campaign reduced it.
; verdict: miscompile
; affects: 22.1.8
; fixed-in: 23.1.3
; right: 0=0x0000ff00
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @kernel(ptr addrspace(1) %out, ptr addrspace(1) %in0, i32 %in1) {
b0:
  %v3 = call i32 @llvm.amdgcn.workitem.id.x()
  %v4 = getelementptr i16, ptr addrspace(1) %in0, i32 %v3
  %v5 = load i16, ptr addrspace(1) %v4, align 2
  %v6 = ashr i16 %v5, 8
  %v7 = zext i16 %v6 to i32
  %v8 = and i32 %v7, 65280
  %v9 = and i32 %in1, -65281
  %v10 = or i32 %v8, %v9
  store i32 %v10, ptr addrspace(1) %out, align 4
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
