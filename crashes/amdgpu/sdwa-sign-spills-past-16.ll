; lanesmith: -t amdgpu:gfx942:O2 --block 4 --arg u32[8]=0x12349a00,0x7b00,0xfe01,0x8000,1000,1000,5,0 --arg u32[4]
; A signed byte widened to 16 bits and then zero-extended is read as a byte sign-extended to all 32 bits.
; verdict: miscompile
; affects: 19.1.7 22.1.8
; fixed-in: 23.1.3
; right: 1=0xffff044e,0x0000036d,0xffff0007,0xffff0080
; wrong: 1=0x0000044e,0x0000036d,0x00000007,0x00000080

define amdgpu_kernel void @kernel(ptr addrspace(1) %in, ptr addrspace(1) %out) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %sample.at = getelementptr i32, ptr addrspace(1) %in, i32 %lane
  %sample = load i32, ptr addrspace(1) %sample.at, align 4
  %base.at = getelementptr i32, ptr addrspace(1) %sample.at, i32 4
  %base = load i32, ptr addrspace(1) %base.at, align 4
  %half = trunc i32 %sample to i16
  %coarse = ashr i16 %half, 8
  %index = zext i16 %coarse to i32
  %result = sub i32 %base, %index
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %result, ptr addrspace(1) %slot, align 4
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
