// lanesmith: --kernel prefix_sum --grid 2 --block 128 --shared 16 --arg u32[250]=rand:10 --arg u32[250] --arg u64=250
// An inclusive scan of each block, with the groups' totals in dynamic shared memory.
#include "portable.h"

__global__ void prefix_sum(const unsigned *in, unsigned *out, size_t count) {
  extern __shared__ unsigned totals[];
  size_t id = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
  unsigned lane = threadIdx.x % 32, group = threadIdx.x / 32, value = id < count ? in[id] : 0;
  for (unsigned gap = 1; gap < 32; gap *= 2) {
    unsigned below = SHUFFLE_UP(value, gap);
    value += lane >= gap ? below : 0;
  }
  if (lane == 31)
    totals[group] = value;
  __syncthreads();
  for (unsigned i = 0; i < group; i++)
    value += totals[i];
  if (id < count)
    out[id] = value;
}
