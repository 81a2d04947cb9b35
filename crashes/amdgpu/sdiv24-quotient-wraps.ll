; lanesmith: -t amdgpu:gfx950:O2 --block 4 --arg u32[8]=0x80000000,0x80000100,0x00006400,0x80000000,0xffff,0xffff,0xffff,2 --arg u32[4]
; The 24-bit division path sign-extends its quotient from 24 bits, so -8388608 / -1 comes out negative.
; verdict: miscompile
; affects: 22.1.8
; fixed-in: 23.1.3
; right: 1=0x00800000,0x007fffff,0xffffff9c,0xffc00000
; wrong: 1=0xff800000,0x007fffff,0xffffff9c,0xffc00000

define amdgpu_kernel void @kernel(ptr addrspace(1) %in, ptr addrspace(1) %out) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %fixed.at = getelementptr i32, ptr addrspace(1) %in, i32 %lane
  %fixed = load i32, ptr addrspace(1) %fixed.at, align 4
  %step.at = getelementptr i32, ptr addrspace(1) %fixed.at, i32 4
  %step = load i32, ptr addrspace(1) %step.at, align 4
  %whole = ashr i32 %fixed, 8
  %step16 = trunc i32 %step to i16
  %divisor = sext i16 %step16 to i32
  %result = sdiv i32 %whole, %divisor
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %result, ptr addrspace(1) %slot, align 4
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
