// lanesmith: --kernel stencil --grid 2,1,2 --block 4,5,3 --arg f64[210]=rand:11 --arg f64[210] --arg struct:i32=7/i32=5/i32=6/f64=0.125
// One step of diffusion on a grid of three dimensions, whose shape comes as a struct.
struct Domain {
  int x, y, z;
  double rate;
};

__global__ void stencil(const double *in, double *out, Domain d) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y,
      z = blockIdx.z * blockDim.z + threadIdx.z;
  if (x >= d.x || y >= d.y || z >= d.z)
    return;
  auto at = [&](int i, int j, int k) {
    return in[((k + d.z) % d.z * d.y + min(max(j, 0), d.y - 1)) * d.x + min(max(i, 0), d.x - 1)];
  };
  double around = at(x - 1, y, z) + at(x + 1, y, z) + at(x, y - 1, z) + at(x, y + 1, z) +
                  at(x, y, z - 1) + at(x, y, z + 1);
  out[(z * d.y + y) * d.x + x] = fma(d.rate, fma(-6.0, at(x, y, z), around), at(x, y, z));
}
