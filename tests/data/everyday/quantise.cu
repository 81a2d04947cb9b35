// lanesmith: --kernel quantise --block 64 --arg f32[256]=rand:7:-40..40 --arg u8[256] --arg f32[2]
// Groups of 128 floats become signed bytes and a scale, four values to a thread.
#include "portable.h"

__device__ inline signed char to_byte(float value, float scale) {
  return (signed char)min(127, max(-127, (int)rintf(value / scale)));
}

__global__ void quantise(const float4 *in, char4 *out, float *scales) {
  int id = blockIdx.x * blockDim.x + threadIdx.x;
  float4 v = in[id];
  float peak = group_max(fmaxf(fmaxf(fabsf(v.x), fabsf(v.y)), fmaxf(fabsf(v.z), fabsf(v.w))));
  float scale = fmaxf(peak, 1e-8f) / 127;
  out[id] = make_char4(to_byte(v.x, scale), to_byte(v.y, scale), to_byte(v.z, scale),
                       to_byte(v.w, scale));
  if (id % 32 == 0)
    scales[id / 32] = scale;
}
