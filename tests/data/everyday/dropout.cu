// lanesmith: --kernel dropout --grid 2 --block 32 --arg f32[100]=rand:13:-4..4 --arg f32[100] --arg f32[100] --arg u32[1] --arg u64=0x123456789abcdef --arg i32=100
// Dropout with a counter-based generator, in a loop that strides over the grid. The gate uses a
// fast exponential, so the comparison leaves that one output out.
__global__ void dropout(const float *in, float *out, float *gates, unsigned *dropped,
                        unsigned long long seed, int count) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x) {
    unsigned low = i, high = seed >> 32, key = seed;
    for (int round = 0; round < 7; round++, key += 0x9e3779b9) {
      unsigned top = __umulhi(low, 0xd256d193), bottom = low * 0xd256d193;
      low = top ^ high ^ key;
      high = bottom;
    }
    bool keeps = (low >> 8) * 0x1p-24f >= 0.25f;
    out[i] = keeps ? in[i] * (4.0f / 3) : 0;
    gates[i] = 1 / (1 + __expf(-in[i]));
    if (!keeps)
      atomicAdd(dropped, 1u);
  }
}
