; lanesmith: -t amdgpu:gfx950:O2 --block 4 --arg u32[4]=0x00c41122,0x00351122,0x7f80abcd,0x11ff0001 --arg u32[4]
; A byte made only of sign bits becomes zero when the packing is turned into one v_perm_b32.
; verdict: miscompile
; affects: 22.1.8
; fixed-in: 23.1.3
; right: 1=0x22ff1122,0x22001122,0xcdffabcd,0x01ff0001
; wrong: 1=0x22001122,0x22001122,0xcd00abcd,0x01000001

define amdgpu_kernel void @kernel(ptr addrspace(1) %in, ptr addrspace(1) %out) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %pixel.at = getelementptr i32, ptr addrspace(1) %in, i32 %lane
  %pixel = load i32, ptr addrspace(1) %pixel.at, align 4
  %upper = lshr i32 %pixel, 16
  %delta = trunc i32 %upper to i8
  %wide = sext i8 %delta to i32
  %moved = shl i32 %wide, 8
  %sign.byte = and i32 %moved, 16711680
  %top = shl i32 %pixel, 24
  %high = or i32 %sign.byte, %top
  %low = and i32 %pixel, 65535
  %result = or i32 %high, %low
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %result, ptr addrspace(1) %slot, align 4
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
