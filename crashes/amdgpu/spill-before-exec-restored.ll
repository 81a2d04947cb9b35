; lanesmith: -t amdgpu:gfx942:O0 --block 1 --arg u32[1]=7 --arg u32[1] --arg u16[1] --arg u32[1] --arg u32=0 --arg u32=0 --arg u32=0 --arg u32=0
; The result of a compare-and-swap loop is spilled in the block after it before EXEC is restored, so no lane is saved.
; verdict: miscompile
; affects: 19.1.7 22.1.8 23.1.3
; right: 1=0x00000007
; wrong: 1=0x0000f1b2

define amdgpu_kernel void @kernel(ptr addrspace(1) %cell, ptr addrspace(1) %old.out, ptr addrspace(1) %table, ptr addrspace(1) %entry.out, i32 %flag, i32 %a, i32 %b, i32 %mask) {
  %old = atomicrmw xchg ptr addrspace(1) %cell, i16 0 syncscope("agent") monotonic, align 2
  %old.wide = zext i16 %old to i32
  store i32 %old.wide, ptr addrspace(1) %old.out, align 4
  %skips = trunc i32 %flag to i1
  %chosen = select i1 %skips, i32 %a, i32 %b
  %masked = and i32 %mask, %chosen
  %index = select i1 %skips, i32 0, i32 %masked
  %entry.at = getelementptr i16, ptr addrspace(1) %table, i32 %index
  %entry = load i16, ptr addrspace(1) %entry.at, align 2
  %entry.wide = zext i16 %entry to i32
  store i32 %entry.wide, ptr addrspace(1) %entry.out, align 4
  ret void
}
