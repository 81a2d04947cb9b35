; lanesmith: -t amdgpu:gfx950:O2 --block 1 --arg u32=0 --arg u32=168 --arg u32[1] --arg u32=0
; A form of structurizer-hoists-phi-value, as a campaign reduced it.
; verdict: miscompile
; affects: 22.1.8
; fixed-in: 23.1.3
; right: 2=0x00000000
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @kernel(i32 %in0, i32 %in1, ptr addrspace(1) %out, i32 %in2) {
b0:
  switch i32 %in1, label %b1 [ i32 0, label %b2 i32 24, label %b3 i32 48, label %b1 i32 72, label %b4 i32 96, label %b3 i32 120, label %b1 i32 144, label %b1 ]
b1:
  br label %b4
b2:
  br label %b4
b3:
  br label %b4
b4:
  %v4 = phi i32 [ 1, %b0 ], [ %in0, %b1 ], [ 0, %b2 ], [ %in2, %b3 ]
  store i32 %v4, ptr addrspace(1) %out, align 4
  ret void
}
