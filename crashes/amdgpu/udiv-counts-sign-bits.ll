; lanesmith: -t amdgpu:gfx950:O0 --block 4 --arg u32[8]=0xfffff800,0x00123400,0x80000000,0xfff00000,7,7,1000,3 --arg u32[4]
; An unsigned division of a value with many sign bits is narrowed to 24 bits as if those bits were zeros.
; verdict: miscompile
; affects: 22.1.8
; fixed-in: 23.1.3
; right: 1=0x1fffffff,0x00000048,0x0041745d,0x3fffff80
; wrong: 1=0x00000000,0x00000048,0x0001745d,0x000fff80

define amdgpu_kernel void @kernel(ptr addrspace(1) %in, ptr addrspace(1) %out) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %total.at = getelementptr i32, ptr addrspace(1) %in, i32 %lane
  %total = load i32, ptr addrspace(1) %total.at, align 4
  %count.at = getelementptr i32, ptr addrspace(1) %total.at, i32 4
  %count = load i32, ptr addrspace(1) %count.at, align 4
  %scaled = ashr i32 %total, 11
  %small = and i32 %count, 1023
  %divisor = add i32 %small, 1
  %result = udiv i32 %scaled, %divisor
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %result, ptr addrspace(1) %slot, align 4
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
