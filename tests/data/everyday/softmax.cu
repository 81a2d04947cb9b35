// lanesmith: --kernel softmax --grid 2 --block 64 --arg f32[400]=rand:1:-6..6 --arg f32[400] --arg i32=100
// A row for each 32 threads. The exponential is a polynomial, so that every output is specified.
#include "portable.h"

__device__ inline float exponential(float x) {
  float whole = rintf(fmaxf(x, -80.0f) * 1.442695f), rest = fmaf(whole, -0.6931472f, x);
  float sum = fmaf(fmaf(fmaf(fmaf(0.0416667f, rest, 0.1666667f), rest, 0.5f), rest, 1), rest, 1);
  return __int_as_float(__float_as_int(sum) + (int)whole * (1 << 23));
}

__global__ void softmax(const float *__restrict__ in, float *__restrict__ out, int columns) {
  int row = (blockIdx.x * blockDim.x + threadIdx.x) / 32, lane = threadIdx.x % 32;
  in += row * columns;
  out += row * columns;
  float peak = -1e30f, total = 0;
  for (int i = lane; i < columns; i += 32)
    peak = fmaxf(peak, in[i]);
  peak = group_max(peak);
  for (int i = lane; i < columns; i += 32)
    total += exponential(in[i] - peak);
  total = group_sum(total);
  for (int i = lane; i < columns; i += 32)
    out[i] = exponential(in[i] - peak) / total;
}
