; lanesmith: -t amdgpu:gfx950:O2 --block 1 --arg u32[17] --arg u16[1] --arg u32=7 --arg u32[1] --arg u32=0x20014a
; structurizecfg hoists a zext out of a block that two tests of a switch lead to, and the path through one of them gets poison. The fix for structurizer-hoists-phi-value left it.
; verdict: miscompile
; affects: 22.1.8 23.1.3
; right: 0=0x00000000,0x00000000,0x00000000,0x00000000,0x00000000,0x00000000,0x00000000,0x00000000,0x00000000,0x00000000,0x00000000,0x00000000,0x00000000,0x00000000,0x00000000,0x00000000,0x00000000
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @kernel(ptr addrspace(1) %out, ptr addrspace(1) %in0, i32 %in1, ptr addrspace(1) %in2, i32 %in3) {
b0:
  %v5 = load i16, ptr addrspace(1) %in0, align 2
  switch i32 %in3, label %b2 [ i32 2097152, label %b2 i32 2097218, label %b1 i32 2097284, label %b2 i32 2097350, label %b2 i32 2097416, label %b2 i32 2097482, label %b1 i32 2097548, label %b2 ]
b1:
  switch i32 %in1, label %b4 [ i32 0, label %b4 i32 1, label %b4 i32 2, label %b2 i32 3, label %b2 i32 4, label %b4 i32 5, label %b3 i32 6, label %b3 ]
b2:
  ret void
b3:
  %v6 = load i32, ptr addrspace(1) %in2, align 4
  %v7 = getelementptr i8, ptr addrspace(1) %out, i32 1
  store i32 %v6, ptr addrspace(1) %v7, align 4
  br label %b2
b4:
  %v8 = zext i16 %v5 to i32
  %v9 = getelementptr i8, ptr addrspace(1) %out, i32 64
  store i32 %v8, ptr addrspace(1) %v9, align 4
  br label %b2
}
