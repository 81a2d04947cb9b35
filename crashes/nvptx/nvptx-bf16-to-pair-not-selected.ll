; lanesmith: -t nvptx:sm_90:O2 --block 1 --arg f32=0x3f800000 --arg u8[4]
; A shuffle that widens the two bytes of a bfloat to four leaves a scalar_to_vector of v2bf16, which has no pattern.
; verdict: compiler-crash
; affects: 19.1.7 22.1.8 23.1.3
; message: v2bf16 = scalar_to_vector

define ptx_kernel void @kernel(float %x, ptr addrspace(1) %out) {
  %short = fptrunc float %x to bfloat
  %bytes = bitcast bfloat %short to <2 x i8>
  %doubled = shufflevector <2 x i8> %bytes, <2 x i8> poison, <4 x i32> <i32 0, i32 0, i32 1, i32 1>
  store <4 x i8> %doubled, ptr addrspace(1) %out, align 4
  ret void
}
