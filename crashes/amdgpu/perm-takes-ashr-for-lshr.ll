; lanesmith: -t amdgpu:gfx950:O2 --block 1 --arg u32[1]=0xbe000010 --arg u32[1]
; The sign bytes of an arithmetic shift are taken for zeros, so its or with other bytes becomes one v_perm_b32 without them.
; verdict: miscompile
; affects: 22.1.8
; fixed-in: 23.1.3
; control: amdgpu:gfx950:O0
; right: 1=0xffffbe00
; wrong: 1=0x0010be00

target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @kernel(ptr addrspace(1) %in, ptr addrspace(1) %out) {
b0:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %word.at = getelementptr i32, ptr addrspace(1) %in, i32 %lane
  %word = load i32, ptr addrspace(1) %word.at, align 4
  %high = shl i32 %word, 16
  %low = ashr i32 %word, 16
  %result = or i32 %high, %low
  store i32 %result, ptr addrspace(1) %out, align 4
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
