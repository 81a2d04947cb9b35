; lanesmith: -t nvvm:sm_100:O3 --block 1 --arg u32[4]=5,6,7,8 --arg u32=2 --arg u32[1]
; libNVVM crashes on an element of a loaded <3 x float> that is chosen at run time.
; verdict: compiler-crash
; affects: 13.0.88
; fixed-in: 13.2.51
; message: signal 11
define ptx_kernel void @kernel(ptr addrspace(1) %in, i32 %index, ptr addrspace(1) %out) {
  %three = load <3 x float>, ptr addrspace(1) %in, align 16
  %one = extractelement <3 x float> %three, i32 %index
  store float %one, ptr addrspace(1) %out, align 4
  ret void
}
