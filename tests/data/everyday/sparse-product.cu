// lanesmith: --kernel sparse_product --block 8 --arg i32[7]=0,3,3,10,11,30,40 --arg u16[40]=rand:14:0..15 --arg f32[40]=rand:15 --arg f32[16]=rand:16 --arg f32[6] --arg u32[1] --arg i32=6
// A sparse matrix in compressed rows times a vector, and the length of the longest row.
__global__ void sparse_product(const int *starts, const unsigned short *columns,
                               const float *values, const float *vector, float *out, int *longest,
                               int rows) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= rows)
    return;
  float sum = 0;
  for (int i = starts[row]; i < starts[row + 1]; i++)
    sum = fmaf(values[i], vector[columns[i]], sum);
  out[row] = sum;
  atomicMax(longest, starts[row + 1] - starts[row]);
}
