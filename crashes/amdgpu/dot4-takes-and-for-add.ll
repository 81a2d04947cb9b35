; lanesmith: -t amdgpu:gfx942:O2 --block 4 --arg u32[8]=0x0307,0xf905,0x7f80,0x0101,0x0b,0x13,0xfe,0x40 --arg u32[4]
; A masked or shifted product is taken for one more link of an add chain, so the mask or count becomes the accumulator of a byte dot product.
; verdict: miscompile
; affects: 19.1.7 22.1.8 23.1.3
; right: 1=0x00000071,0x00000069,0x00004100,0x00000041
; wrong: 1=0x0000106e,0x00001068,0x000050f0,0x00001031

define amdgpu_kernel void @kernel(ptr addrspace(1) %in, ptr addrspace(1) %out) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %taps.at = getelementptr i32, ptr addrspace(1) %in, i32 %lane
  %taps = load i32, ptr addrspace(1) %taps.at, align 4
  %gain.at = getelementptr i32, ptr addrspace(1) %taps.at, i32 4
  %gain = load i32, ptr addrspace(1) %gain.at, align 4
  %t8 = trunc i32 %taps to i8
  %t = sext i8 %t8 to i32
  %g8 = trunc i32 %gain to i8
  %g = sext i8 %g8 to i32
  %energy = mul i32 %t, %t
  %cross = mul i32 %t, %g
  %rounded = and i32 %cross, 4080
  %result = add i32 %energy, %rounded
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %result, ptr addrspace(1) %slot, align 4
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
