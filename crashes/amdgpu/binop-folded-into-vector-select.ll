; lanesmith: -t amdgpu:gfx950:O2 --block 1 --arg u32[4]=1,0 --arg u64[1]
; amdgpu-codegenprepare folds a subtraction through a bitcast into a select of vectors, which leaves a scalar select with a vector condition.
; verdict: compiler-crash
; affects: 22.1.8 23.1.3
; message: Invalid operands for select instruction

define amdgpu_kernel void @kernel(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %words = load <4 x i32>, ptr addrspace(1) %in, align 16
  %odd = trunc <4 x i32> %words to <4 x i1>
  %marks = select <4 x i1> %odd, <4 x i16> <i16 64, i16 64, i16 64, i16 64>, <4 x i16> zeroinitializer
  %packed = bitcast <4 x i16> %marks to i64
  %result = sub i64 0, %packed
  store i64 %result, ptr addrspace(1) %out, align 8
  ret void
}
