; lanesmith: -t amdgpu:gfx950:O2 --block 1 --arg u32=0 --arg u32[1] --arg u32=0x63998349 --arg f32=0x0 --arg u32=0
; A form of scalar-carry-reads-inactive-lanes, as a campaign reduced it.
; verdict: miscompile
; affects: 22.1.8 23.1.3
; right: 1=0x00000000
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @kernel(i32 %in0, ptr addrspace(1) %out, i32 %in1, float %in2, i32 %in3) {
b0:
  %v5 = call i1 @llvm.is.fpclass.f32(float %in2, i32 964)
  %v6 = icmp uge i32 %in1, %in0
  %v7 = xor i1 %v5, %v6
  %v8 = zext i1 %v7 to i32
  %v9 = sub i32 %in3, %v8
  store i32 %v9, ptr addrspace(1) %out, align 4
  ret void
}

declare i1 @llvm.is.fpclass.f32(float, i32)
