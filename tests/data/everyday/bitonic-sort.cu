// lanesmith: --kernel bitonic_sort --block 64 --shared 512 --arg i64[64]=edge:12
// Sorts a block's keys in dynamic shared memory.
__global__ void bitonic_sort(long long *keys) {
  extern __shared__ long long sorted[];
  unsigned t = threadIdx.x;
  sorted[t] = keys[blockIdx.x * blockDim.x + t];
  for (unsigned size = 2; size <= blockDim.x; size *= 2) {
    for (unsigned gap = size / 2; gap; gap /= 2) {
      __syncthreads();
      unsigned other = t ^ gap;
      if (other > t && (sorted[t] > sorted[other]) == !(t & size)) {
        long long kept = sorted[t];
        sorted[t] = sorted[other];
        sorted[other] = kept;
      }
    }
  }
  __syncthreads();
  keys[blockIdx.x * blockDim.x + t] = sorted[t];
}
