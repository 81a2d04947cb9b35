// lanesmith: -t amdgpu:gfx950:O2 --block 2 --arg u32[2]=0x00c41122,0x00351122 --arg u32[2]
// crashes/amdgpu/perm-loses-sign-byte.ll, behind calls, a copied struct and a loop over an array.
#include <hip/hip_runtime.h>

struct Parts {
    unsigned bytes[3];
    float unused;
};

__device__ static void split(unsigned pixel, Parts &parts) {
    int delta = (signed char)(pixel >> 16);
    parts.bytes[0] = delta * 256 & 0xff0000;
    parts.bytes[1] = pixel << 24;
    parts.bytes[2] = pixel & 0xffff;
}

__device__ static unsigned join(Parts parts) {
    unsigned whole = 0;
    for (int i = 0; i < 3; i++)
        whole |= parts.bytes[i];
    return whole;
}

extern "C" __global__ void kernel(const unsigned *in, unsigned *out) {
    Parts parts = {};
    split(in[threadIdx.x], parts);
    out[threadIdx.x] = join(parts);
}
