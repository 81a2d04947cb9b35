// lanesmith: --kernel int4_product --block 64 --arg u32[64]=rand:8 --arg f16[2]=0.013,0.5 --arg f16[256]=rand:9 --arg f16[2] --arg i32=32
// Rows of 4-bit weights with a scale each, times a vector of halves.
#include "portable.h"

__global__ void int4_product(const unsigned *weights, const __half *scales, const __half *vector,
                             __half *out, int words) {
  int row = (blockIdx.x * blockDim.x + threadIdx.x) / 32;
  float sum = 0;
  for (int word = threadIdx.x % 32; word < words; word += 32) {
    unsigned packed = weights[row * words + word];
    for (int i = 0; i < 8; i++)
      sum = fmaf((float)((int)(packed >> 4 * i & 15) - 8), __half2float(vector[word * 8 + i]), sum);
  }
  sum = group_sum(sum);
  if (threadIdx.x % 32 == 0)
    out[row] = __float2half(sum * __half2float(scales[row]));
}
