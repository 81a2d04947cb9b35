; lanesmith: -t amdgpu:gfx950:O2 --block 1 --arg u32[4]=0x03020100,0x07060504,0x0b0a0908,0 --arg u32=1 --arg u32[1]
; vector-combine loads one element of a vector of i24 as if the elements were four bytes apart, not three.
; verdict: miscompile
; affects: 22.1.8
; fixed-in: 23.1.3
; disputed: LangRef, Vector Type: byte-sized elements are laid out as in an array, where an i24 takes four bytes, although the same section packs them without padding.
; right: 2=0x00050403
; wrong: 2=0x00060504

define amdgpu_kernel void @kernel(ptr addrspace(1) %in, i32 %which, ptr addrspace(1) %out) {
  %packed = load <4 x i24>, ptr addrspace(1) %in, align 16
  %index = and i32 %which, 1
  %element = extractelement <4 x i24> %packed, i32 %index
  %result = zext i24 %element to i32
  store i32 %result, ptr addrspace(1) %out, align 4
  ret void
}
