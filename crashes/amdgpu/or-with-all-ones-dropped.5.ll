; lanesmith: -t amdgpu:gfx950:O2 --block 1 --arg u32[10] --arg u32[1] --arg u64=0
; A form of or-with-all-ones-dropped, as a campaign reduced it.
; verdict: miscompile
; affects: 22.1.8
; fixed-in: 23.1.3
; right: 0=0x00008000,0x00000000,0x00000000,0x00000000,0x00000000,0x00000000,0x00000000,0x00000000,0xffff8000,0x0000001f
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @kernel(ptr addrspace(1) %out, ptr addrspace(1) %in0, i64 %in1) {
b0:
  %v3 = call i32 @llvm.amdgcn.workitem.id.x()
  %v4 = getelementptr i32, ptr addrspace(1) %in0, i32 %v3
  %v5 = load i32, ptr addrspace(1) %v4, align 4
  %v6 = trunc i32 %v5 to i1
  br i1 %v6, label %b1, label %b2
b1:
  %v7 = xor i16 -32768, 1
  br label %b2
b2:
  %v8 = phi i16 [ -32768, %b0 ], [ %v7, %b1 ]
  %v9 = sext i16 %v8 to i37
  %v10 = trunc i64 %in1 to i37
  %v11 = or i37 %v9, %v10
  %v12 = add i37 %v11, %v10
  %v13 = zext i37 %v12 to i64
  %v14 = zext i16 %v8 to i32
  store i32 %v14, ptr addrspace(1) %out, align 4
  %v15 = getelementptr i8, ptr addrspace(1) %out, i32 32
  store i64 %v13, ptr addrspace(1) %v15, align 8
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
