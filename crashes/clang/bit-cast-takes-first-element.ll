; lanesmith: -t amdgpu:gfx942:O2:c++ --block 1 --arg f16[2]=0x3c00,0x4000 --arg u16[1]
; __builtin_bit_cast(unsigned short, pair.y) reads the vector's first element. `reduce` prints the HIP.
; verdict: miscompile
; affects: 19.1.7 22.1.8 23.1.3
; right: 1=0x4000
; wrong: 1=0x3c00
define amdgpu_kernel void @kernel(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %pair = load <2 x half>, ptr addrspace(1) %in, align 4
  %second = extractelement <2 x half> %pair, i32 1
  %bits = bitcast half %second to i16
  store i16 %bits, ptr addrspace(1) %out, align 2
  ret void
}
