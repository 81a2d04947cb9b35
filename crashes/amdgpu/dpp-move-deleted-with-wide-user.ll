; lanesmith: -t amdgpu:gfx942:O2 --block 15 --arg u64[15] --arg u64=1
; gcn-dpp-combine folds the halves of a 64-bit DPP move into their 32-bit users and deletes them, although a 64-bit add still reads the pair.
; verdict: miscompile
; affects: 19.1.7 22.1.8 23.1.3
; control: amdgpu:gfx942:O0
; right: 0=0x0000000000000000,0x0000000000000000,0x0000000000000000,0x0000000000000000,0x0000000000000000,0x0000000000000000,0x0000000000000000,0x0000000000000000,0x0000000000000000,0x0000000000000000,0x0000000000000000,0x0000000000000000,0x0000000000000000,0x0000000000000000,0x0000000000000000
; wrong: 0=0x0000000000000000,0x0000000000000000,0x0000000000000001,0x0000000000000000,0x0000000000000001,0x0000000000000000,0x0000000000000001,0x0000000000000000,0x0000000000000000,0x0000000000000000,0x0000000000000000,0x0000000000000000,0x0000000000000000,0x0000000000000000,0x0000000000000000

target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @kernel(ptr addrspace(1) %out, i64 %in) {
b0:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %moved = call i64 @llvm.amdgcn.mov.dpp.i64(i64 %in, i32 264, i32 15, i32 15, i1 true)
  %next = add i64 %moved, 1
  %result = and i64 %moved, %next
  %result.at = getelementptr i64, ptr addrspace(1) %out, i32 %lane
  store i64 %result, ptr addrspace(1) %result.at, align 8
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
declare i64 @llvm.amdgcn.mov.dpp.i64(i64, i32, i32, i32, i1)
