// lanesmith: -t ptxas:sm_90:O3 --block 1 --arg u32=0x00008018 --arg i8=1 --arg i8=0 --arg u32=0 --arg u32[1]
// A sum of two products of signed bytes becomes a dp2a, which takes the halves of a word for two of its bytes.
// verdict: miscompile
// affects: 13.0.88 13.2.51 13.5.79
// right: 4=0x00000018
// wrong: 4=0xffff8018
extern "C" __global__ void products(int word, signed char a, signed char b, int start, int *out) {
  *out = (signed char)(word >> 16) * b + (start + (signed char)word * a);
}
