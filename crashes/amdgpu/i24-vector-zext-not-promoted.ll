; lanesmith: -t amdgpu:gfx950:O2 --block 1 --arg u32[4]=1,2,3,4 --arg u64[1]
; The type legaliser cannot promote an operand when a loaded <3 x i24> is zero-extended and only its first two elements are used.
; verdict: compiler-crash
; affects: 22.1.8 23.1.3
; message: Do not know how to promote this operator's operand

define amdgpu_kernel void @kernel(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %packed = load <3 x i24>, ptr addrspace(1) %in, align 16
  %words = zext <3 x i24> %packed to <3 x i32>
  %all = bitcast <3 x i32> %words to i96
  %result = trunc i96 %all to i64
  store i64 %result, ptr addrspace(1) %out, align 8
  ret void
}
