; lanesmith: -t amdgpu:gfx950:O2 --block 1 --arg u64=0xffffffffffffffc6 --arg u64=58 --arg u64=1 --arg u32[1]
; A uniform condition is added with the SCC that s_xor_b64 of two lane masks leaves, and only one mask is set for the inactive lanes.
; verdict: miscompile
; affects: 23.1.3
; right: 3=0x00000000
; wrong: 3=0x00000001

define amdgpu_kernel void @kernel(i64 %a, i64 %b, i64 %limit, ptr addrspace(1) %out) {
  %sum = add i64 %a, %b
  %wraps = icmp ult i64 %sum, %a
  %below = icmp ult i64 %sum, %limit
  %differ = xor i1 %below, %wraps
  %step = zext i1 %differ to i64
  %next = add i64 %sum, %step
  %result = trunc i64 %next to i32
  store i32 %result, ptr addrspace(1) %out, align 4
  ret void
}
