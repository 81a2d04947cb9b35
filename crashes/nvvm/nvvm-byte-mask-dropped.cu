// lanesmith: -t ptxas:sm_100:O3 --block 1 --arg u16[1]=0xcb05 --arg u16[1]
// Of an unsigned short from a read-only load, the whole value is used where only its low byte is wanted.
// verdict: miscompile
// affects: 13.2.51
// fixed-in: 13.5.79
// right: 1=0x1cf7
// wrong: 1=0x15f7
extern "C" __global__ void swap(const unsigned short *__restrict__ in, unsigned short *out) {
  unsigned short half = *in, swapped = half << 8 | half >> 8;
  *out = swapped * (swapped >> 8);
}
