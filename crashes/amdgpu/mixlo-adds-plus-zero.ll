; lanesmith: -t amdgpu:gfx950:O2 --block 4 --arg u32[4]=0x80000000,0x40400000,0,0xc1100000 --arg u32[4]
; A multiply followed by rounding to half becomes a fused multiply-add with +0.0, which turns a -0.0 product into +0.0.
; verdict: miscompile
; affects: 22.1.8 23.1.3
; right: 1=0x00008000,0x00004480,0x00000000,0x0000cac0
; wrong: 1=0x00000000,0x00004480,0x00000000,0x0000cac0

define amdgpu_kernel void @kernel(ptr addrspace(1) %in, ptr addrspace(1) %out) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %sample.at = getelementptr i32, ptr addrspace(1) %in, i32 %lane
  %sample = load i32, ptr addrspace(1) %sample.at, align 4
  %x = bitcast i32 %sample to float
  %louder = fmul float %x, 1.5
  %short = fptrunc float %louder to half
  %bits = bitcast half %short to i16
  %result = zext i16 %bits to i32
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %result, ptr addrspace(1) %slot, align 4
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
