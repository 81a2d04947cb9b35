// What the everyday kernels need in order to be both CUDA and HIP.
#pragma once
#ifdef __HIP__
#include <hip/hip_fp16.h>
#define SHUFFLE_XOR(value, gap) __shfl_xor(value, gap, 32)
#define SHUFFLE_UP(value, gap) __shfl_up(value, gap, 32)
#else
#include <cuda_fp16.h>
#define SHUFFLE_XOR(value, gap) __shfl_xor_sync(~0u, value, gap)
#define SHUFFLE_UP(value, gap) __shfl_up_sync(~0u, value, gap)
#endif

// Over groups of 32 threads.
__device__ inline float group_sum(float value) {
  for (int gap = 16; gap; gap /= 2)
    value += SHUFFLE_XOR(value, gap);
  return value;
}

__device__ inline float group_max(float value) {
  for (int gap = 16; gap; gap /= 2)
    value = fmaxf(value, SHUFFLE_XOR(value, gap));
  return value;
}
