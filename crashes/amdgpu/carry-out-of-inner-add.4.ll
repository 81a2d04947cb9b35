; lanesmith: -t amdgpu:gfx950:O2 --block 1 --arg u32=0xffffffff --arg u32[1]
; A form of carry-out-of-inner-add, as a campaign reduced it.
; verdict: miscompile
; affects: 22.1.8
; fixed-in: 23.1.3
; right: 1=0x00000000
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @kernel(i32 %in, ptr addrspace(1) %out) {
b0:
  br label %b1
b1:
  %v2 = phi i32 [ 0, %b0 ], [ %v3, %b1 ]
  %v4 = call { i32, i1 } @llvm.uadd.with.overflow.i32(i32 %v2, i32 %v2)
  %v5 = extractvalue { i32, i1 } %v4, 1
  %v6 = zext i1 %v5 to i32
  %v7 = call { i32, i1 } @llvm.uadd.with.overflow.i32(i32 %v2, i32 %v6)
  %v8 = extractvalue { i32, i1 } %v7, 1
  %v9 = zext i1 %v8 to i32
  store i32 %v9, ptr addrspace(1) %out, align 4
  %v3 = add i32 %v2, -1
  %v10 = icmp ne i32 %v3, %in
  br i1 %v10, label %b1, label %b2
b2:
  ret void
}

declare { i32, i1 } @llvm.uadd.with.overflow.i32(i32, i32)
