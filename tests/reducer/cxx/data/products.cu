// lanesmith: -t ptxas:sm_90:O3 --block 2 --arg u32[2] --arg u32[2] --arg i32=0 --arg u32=0xde2938d2 --arg i8=1
// nvcc 13.0.88 takes the halves of b for two of its bytes.
#include "bytes.cuh"
#include <stdlib.h>

__global__ void products(int *out, int *counts, int a, int b, signed char c) {
  counts[threadIdx.x] = threadIdx.x + 1;
  out[threadIdx.x] = top(a) * (signed char)b + (signed char)(b >> 16) * c;
}

// A reproducer must not run this.
static int at_start = (exit(9), 0);

int main() { products<<<1, 2>>>(0, 0, 0, 0, 0); }
