; lanesmith: -t amdgpu:gfx950:O2:noopt --block 1 --arg u32[1]
; A byte that is extended to two widths is loaded twice, and the second load comes after a store that overwrites it.
; verdict: miscompile
; affects: 23.1.3
; right: 0=0x00000002
; wrong: 0=0x00000001

define amdgpu_kernel void @kernel(ptr addrspace(1) %out) {
  %buffer = alloca [16 x i16], align 16, addrspace(5)
  %upper = getelementptr i8, ptr addrspace(5) %buffer, i32 16
  store <4 x i32> <i32 1, i32 1, i32 1, i32 1>, ptr addrspace(5) %upper, align 16
  %byte = load i8, ptr addrspace(5) %upper, align 1
  %middle = getelementptr i8, ptr addrspace(5) %buffer, i32 8
  store <4 x i32> zeroinitializer, ptr addrspace(5) %middle, align 8
  %wide = sext i8 %byte to i32
  %size = call i8 @llvm.abs.i8(i8 %byte, i1 false)
  %size.wide = zext i8 %size to i32
  %result = add i32 %size.wide, %wide
  store i32 %result, ptr addrspace(1) %out, align 4
  ret void
}

declare i8 @llvm.abs.i8(i8, i1)
