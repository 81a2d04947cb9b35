; lanesmith: -t ptxas:sm_120:O3:c++ --block 1 --arg f32=0x7fc01234 --arg u32[1]
; An integer xor of a float's sign bit becomes neg.f32, which does not keep the bits of a NaN.
; verdict: miscompile
; affects: 13.0.88 13.2.51 13.5.79
; right: 1=0xffc01234
; wrong: 1=0x7fffffff
define ptx_kernel void @kernel(float %x, ptr addrspace(1) %out) {
  %bits = bitcast float %x to i32
  %flipped = xor i32 %bits, -2147483648
  store i32 %flipped, ptr addrspace(1) %out, align 4
  ret void
}
