// lanesmith: --kernel layer_norm --grid 2 --block 128 --arg f32[400]=rand:2:-3..3 --arg f32[200]=rand:3 --arg f32[200]=rand:4 --arg f32[400] --arg i32=200
// A row for each block, reduced by shuffles and then through shared memory.
#include "portable.h"

__device__ inline float block_total(float value) {
  __shared__ float partial[32];
  value = group_sum(value);
  __syncthreads();
  if (threadIdx.x % 32 == 0)
    partial[threadIdx.x / 32] = value;
  __syncthreads();
  return group_sum(threadIdx.x % 32 < blockDim.x / 32 ? partial[threadIdx.x % 32] : 0);
}

__global__ void layer_norm(const float *in, const float *gain, const float *bias, float *out,
                           int width) {
#ifdef __clang__
#pragma clang fp contract(off) // or the root and the division may fuse, and no output is specified
#endif
  in += blockIdx.x * width;
  out += blockIdx.x * width;
  float sum = 0, squares = 0;
  for (int i = threadIdx.x; i < width; i += blockDim.x)
    sum += in[i];
  float mean = block_total(sum) / width;
  for (int i = threadIdx.x; i < width; i += blockDim.x)
    squares = fmaf(in[i] - mean, in[i] - mean, squares);
  float deviation = sqrtf(block_total(squares) / width + 1e-5f);
  for (int i = threadIdx.x; i < width; i += blockDim.x)
    out[i] = fmaf((in[i] - mean) / deviation, gain[i], bias[i]);
}
