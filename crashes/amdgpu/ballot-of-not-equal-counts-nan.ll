; lanesmith: -t amdgpu:gfx950:O2 --block 1 --arg f32=0x7fc00000 --arg f32=0 --arg u64[1]
; The ballot of an ordered "not equal" becomes v_cmp_neq, which also holds for a NaN, instead of v_cmp_lg.
; verdict: miscompile
; affects: 22.1.8 23.1.3
; right: 2=0x0000000000000000
; wrong: 2=0x0000000000000001

define amdgpu_kernel void @kernel(float %x, float %y, ptr addrspace(1) %out) {
  %differs = fcmp one float %x, %y
  %lanes = call i64 @llvm.amdgcn.ballot.i64(i1 %differs)
  store i64 %lanes, ptr addrspace(1) %out, align 8
  ret void
}

declare i64 @llvm.amdgcn.ballot.i64(i1)
