; lanesmith: -t amdgpu:gfx950:O2 --block 1 --arg f16=0x7c00 --arg u64[1]
; A saturating conversion from half or bfloat to more than 32 bits is done in 32 and extended, so it saturates there.
; verdict: miscompile
; affects: 23.1.3
; right: 1=0xffffffffffffffff
; wrong: 1=0x00000000ffffffff

define amdgpu_kernel void @kernel(half %infinity, ptr addrspace(1) %out) {
  %result = call i64 @llvm.fptoui.sat.i64.f16(half %infinity)
  store i64 %result, ptr addrspace(1) %out, align 8
  ret void
}

declare i64 @llvm.fptoui.sat.i64.f16(half)
