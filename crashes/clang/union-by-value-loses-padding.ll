; lanesmith: -t amdgpu:gfx942:O2:c++ --block 1 --arg u32[4]=0x11223344,2,3,4 --arg u32[1]
; A union is passed by value as one of its members, so another loses the bytes that are padding in that one. `reduce` prints the HIP.
; verdict: miscompile
; affects: 19.1.7 22.1.8 23.1.3
; right: 1=0x11223344
; wrong: 1=0x00000044
define internal i64 @payload(ptr addrspace(5) byval([1 x [16 x i8]]) align 16 %cell) {
  %tagged = load { i8, i64 }, ptr addrspace(5) %cell, align 8
  %payload = extractvalue { i8, i64 } %tagged, 1
  ret i64 %payload
}

define internal i32 @low_word(ptr addrspace(5) byval([1 x [16 x i8]]) align 16 %cell) {
  %words = load [4 x i32], ptr addrspace(5) %cell, align 4
  %low = extractvalue [4 x i32] %words, 0
  ret i32 %low
}

define amdgpu_kernel void @kernel(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %cell = alloca [1 x [16 x i8]], align 16, addrspace(5)
  %words = load [4 x i32], ptr addrspace(1) %in, align 4
  store [4 x i32] %words, ptr addrspace(5) %cell, align 4
  %low = call i32 @low_word(ptr addrspace(5) byval([1 x [16 x i8]]) align 16 %cell)
  store i32 %low, ptr addrspace(1) %out, align 4
  ret void
}
