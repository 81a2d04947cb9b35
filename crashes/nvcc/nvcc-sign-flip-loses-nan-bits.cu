// lanesmith: -t ptxas:sm_120:O3 --block 1 --arg f32=0x7fc01234 --arg u32[1]
// An integer xor of a float's sign bit becomes neg.f32, which does not keep the bits of a NaN.
// verdict: miscompile
// affects: 13.0.88 13.2.51 13.5.79
// right: 1=0xffc01234
// wrong: 1=0x7fffffff
extern "C" __global__ void flip(float x, unsigned *out) { *out = __float_as_uint(x) ^ 0x80000000u; }
