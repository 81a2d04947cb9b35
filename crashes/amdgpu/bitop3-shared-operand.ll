; lanesmith: -t amdgpu:gfx950:O2 --block 4 --arg u32[8]=0x0ff01234,0xdead0000,1,0x55aa55aa,0x13579bdf,0x0000beef,0xc0ffee00,0x0f0f0f0f --arg u32[4]
; A tree of bit operations that uses one subterm twice gets a v_bitop3_b32 with the wrong truth table.
; verdict: miscompile
; affects: 22.1.8
; fixed-in: 23.1.3
; right: 1=0xfe321280,0x00000000,0x00000000,0xf5eaf960
; wrong: 1=0xa6824280,0x00000000,0x00000000,0x8e164640

define amdgpu_kernel void @kernel(ptr addrspace(1) %in, ptr addrspace(1) %out) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %flags.at = getelementptr i32, ptr addrspace(1) %in, i32 %lane
  %flags = load i32, ptr addrspace(1) %flags.at, align 4
  %keep.at = getelementptr i32, ptr addrspace(1) %flags.at, i32 4
  %keep = load i32, ptr addrspace(1) %keep.at, align 4
  %differ = xor i32 %keep, %flags
  %agree = xor i32 %differ, -1
  %forced = and i32 %flags, 267390960
  %wanted = or i32 %forced, %agree
  %kept = and i32 %wanted, %keep
  %dropped = xor i32 %wanted, %kept
  %result = mul i32 %dropped, %kept
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %result, ptr addrspace(1) %slot, align 4
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
