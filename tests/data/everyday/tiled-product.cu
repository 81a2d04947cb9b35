// lanesmith: --kernel tiled_product --grid 2,2 --block 8,8 --arg f32[260]=rand:5 --arg f32[300]=rand:6 --arg f32[195] --arg i32=13 --arg i32=15 --arg i32=20
// A matrix product through tiles of shared memory, with ragged edges.
__global__ void tiled_product(const float *a, const float *b, float *c, int m, int n, int k) {
  const int tile = 8;
  __shared__ float left[tile][tile], right[tile][tile];
  int x = threadIdx.x, y = threadIdx.y, row = blockIdx.y * tile + y, column = blockIdx.x * tile + x;
  float sum = 0;
  for (int start = 0; start < k; start += tile) {
    left[y][x] = row < m && start + x < k ? a[row * k + start + x] : 0;
    right[y][x] = column < n && start + y < k ? b[(start + y) * n + column] : 0;
    __syncthreads();
#pragma unroll
    for (int i = 0; i < tile; i++)
      sum = fmaf(left[y][i], right[i][x], sum);
    __syncthreads();
  }
  if (row < m && column < n)
    c[row * n + column] = sum;
}
