; lanesmith: -t amdgpu:gfx942:O2:noopt --block 1 --arg u64[1] --arg u32[1] --arg u32=0
; si-fold-operands shrinks a subtraction once for each of its two constant sources, and the second copy has no sources left.
; verdict: compiler-crash
; affects: 22.1.8 23.1.3
; message: Illegal instruction detected

define amdgpu_kernel void @kernel(ptr addrspace(1) %out, ptr addrspace(1) %counter, i32 %word) {
  %buffer = alloca [32 x i8], align 16, addrspace(5)
  store <4 x i32> <i32 128, i32 128, i32 128, i32 128>, ptr addrspace(5) %buffer, align 16
  %rest = getelementptr i8, ptr addrspace(5) %buffer, i32 16
  store <4 x i32> zeroinitializer, ptr addrspace(5) %rest, align 16
  %words = load <4 x i32>, ptr addrspace(5) %buffer, align 16
  %all = bitcast <4 x i32> %words to i128
  %upper = lshr i128 %all, 64
  %high = trunc i128 %upper to i64
  %low = trunc i128 %all to i64
  %difference = sub i64 %low, %high
  store i32 %word, ptr addrspace(5) %buffer, align 4
  %old = atomicrmw usub_cond ptr addrspace(1) %counter, i16 0 syncscope("agent") monotonic, align 2
  store i64 %difference, ptr addrspace(1) %out, align 8
  ret void
}
