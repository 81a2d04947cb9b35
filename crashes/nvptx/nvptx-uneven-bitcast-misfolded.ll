; lanesmith: -t nvptx:sm_90:O2 --block 1 --arg u32[4]=1,2,3,4 --arg u32[3]
; opt folds a bitcast of a constant between <3 x i32> and <4 x i24> to a vector of the wrong length, and so breaks the module.
; verdict: compiler-crash
; affects: 22.1.8
; fixed-in: 23.1.3
; message: Broken module found

define ptx_kernel void @kernel(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %wide = load <4 x i32>, ptr addrspace(1) %in, align 16
  %narrow = trunc <4 x i32> %wide to <4 x i24>
  %words = bitcast <4 x i24> %narrow to <3 x i32>
  %result = and <3 x i32> %words, <i32 53, i32 53, i32 53>
  store <3 x i32> %result, ptr addrspace(1) %out, align 4
  ret void
}
