; lanesmith: -t amdgpu:gfx950:O2 --block 1 --arg u32[18] --arg u32=0 --arg u32=0 --arg u32=0
; A form of or-with-all-ones-dropped, as a campaign reduced it.
; verdict: miscompile
; affects: 22.1.8
; fixed-in: 23.1.3
; right: 0=0x00000000,0x00000000,0x00000000,0x00000000,0x00000000,0x00000000,0x00000000,0x00000000,0x00000000,0x00000000,0x00000000,0x00000000,0x00000000,0x00000000,0x00000000,0x00000000,0xffffffff,0x00000000
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @kernel(ptr addrspace(1) %out, i32 %in0, i32 %in1, i32 %in2) {
b0:
  %v4 = call i32 @llvm.amdgcn.perm(i32 %in0, i32 -1, i32 0)
  %v5 = and i32 %v4, %in1
  %v6 = icmp ne i32 %v5, 0
  %v7 = select i1 %v6, i32 0, i32 1
  %v8 = or i32 %v4, %v7
  %v9 = zext i32 %v8 to i64
  %v10 = trunc i32 %in2 to i1
  br i1 %v10, label %b1, label %b2
b1:
  store i32 %v7, ptr addrspace(1) %out, align 4
  br label %b2
b2:
  %v11 = getelementptr i8, ptr addrspace(1) %out, i32 64
  store i64 %v9, ptr addrspace(1) %v11, align 8
  ret void
}

declare i32 @llvm.amdgcn.perm(i32, i32, i32)
