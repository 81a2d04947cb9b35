; lanesmith: -t amdgpu:gfx950:O2 --block 1 --arg u32=0x40000000 --arg u32=0 --arg u32=0 --arg u32[1]
; A form of wave-reduce-clobbers-scc, as a campaign reduced it.
; verdict: miscompile
; affects: 22.1.8
; fixed-in: 23.1.3
; right: 3=0x00000001
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @kernel(i32 %in0, i32 %in1, i32 %in2, ptr addrspace(1) %out) {
b0:
  %v4 = icmp sgt i32 %in0, 1
  %v5 = call i32 @llvm.amdgcn.bitop3.i32(i32 %in2, i32 %in1, i32 0, i32 235)
  %v6 = call i32 @llvm.amdgcn.wave.reduce.or.i32(i32 %v5, i32 0)
  %v7 = zext i1 %v4 to i32
  %v8 = add i32 1, %v7
  %v9 = add i32 %v8, %v6
  store i32 %v9, ptr addrspace(1) %out, align 4
  ret void
}

declare i32 @llvm.amdgcn.bitop3.i32(i32, i32, i32, i32)
declare i32 @llvm.amdgcn.wave.reduce.or.i32(i32, i32)
