// lanesmith: -t ptxas:sm_90:O3 --block 1 --arg u32=0x7fffffff --arg u32[1]
// A comparison of a loop's last counter, start + 15 > 0, becomes start > -15, although the sum is unsigned and may wrap.
// verdict: miscompile
// affects: 13.0.88 13.2.51 13.5.79
// right: 1=0x00000000
// wrong: 1=0x00000001
extern "C" __global__ void last_is_positive(unsigned start, int *out) {
  unsigned last = start;
  while (last + 1 != start + 16)
    last++;
  *out = (int)last > 0;
}
