// lanesmith: --kernel turing --block 32 --arg u32[256]=rand:1 --arg f16[512]=rand:2:-2..2 --arg u32[1280]
// What kernels for sm_75 use: its matrix products and ldmatrix, halves, and warps that diverge.
#include <cuda_fp16.h>
#include <mma.h>
using namespace nvcuda;

template <class In, class Sum, int M, int N, class OrderA, class OrderB>
__device__ void product(const In *a, const In *b, unsigned *out) {
    wmma::fragment<wmma::matrix_a, M, N, 16, In, OrderA> left;
    wmma::fragment<wmma::matrix_b, M, N, 16, In, OrderB> right;
    wmma::fragment<wmma::accumulator, M, N, 16, Sum> sum;
    wmma::load_matrix_sync(left, a, 16);
    wmma::load_matrix_sync(right, b, 16);
    wmma::fill_fragment(sum, Sum(1));
    wmma::mma_sync(sum, left, right, sum);
    wmma::store_matrix_sync((Sum *)out, sum, N, wmma::mem_row_major);
}

__device__ void tiles(const __half *shared, const unsigned *words, unsigned *out) {
    unsigned a0, a1, b, row = __cvta_generic_to_shared(shared + threadIdx.x * 8);
    asm volatile("ldmatrix.sync.aligned.m8n8.x2.shared.b16 {%0, %1}, [%2];" : "=r"(a0), "=r"(a1) : "r"(row));
    asm volatile("ldmatrix.sync.aligned.m8n8.x1.trans.shared.b16 {%0}, [%1];" : "=r"(b) : "r"(row));
    float d[4] = {};
    asm("mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {%4, %5}, {%6}, {%0, %1, %2, %3};"
        : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3]) : "r"(a0), "r"(a1), "r"(b));
    int low = 0, high = 0;
    asm("mma.sync.aligned.m8n8k32.row.col.s32.s4.u4.s32 {%0, %1}, {%2}, {%3}, {%0, %1};"
        : "+r"(low), "+r"(high) : "r"(words[threadIdx.x]), "r"(words[threadIdx.x + 32]));
    out[0] = __float_as_uint(d[0] + d[1] + d[2] + d[3]);
    out[32] = low ^ high;
}

// ptxas merges these conversions into the arithmetic.
__device__ void halves(const __half *in, unsigned *out) {
    __half a = in[0], b = in[32], truncated = __float2half_rz(__half2float(in[64]) * 1.1f);
    out[0] = __float_as_uint(__half2float(__hmul(truncated, a)));
    out[32] = __float_as_uint(__half2float(__hadd(a, b)));
    out[64] = __hlt(truncated, b) + 2 * __half_as_ushort(__hfma(a, b, truncated));
}

__device__ unsigned diverge(unsigned word) {
    unsigned odd = __ballot_sync(~0u, word & 1);
    if (word & 1) {
        for (unsigned trips = word >> 29; trips; trips--)
            word = word * 5 + trips;
        word += __shfl_sync(odd, word, __ffs(odd) - 1) + __match_any_sync(odd, word & 6);
    }
    __syncwarp();
    return word + __shfl_xor_sync(~0u, word, 1);
}

extern "C" __global__ void turing(const unsigned *words, const __half *in, unsigned *out) {
    __shared__ __align__(32) __half shared[512];
    for (unsigned i = threadIdx.x; i < 512; i += 32)
        shared[i] = in[i];
    __syncthreads();
    product<__half, float, 16, 16, wmma::row_major, wmma::col_major>(shared, in + 256, out);
    product<__half, __half, 16, 16, wmma::col_major, wmma::row_major>(in, shared + 256, out + 256);
    product<__half, float, 8, 32, wmma::row_major, wmma::col_major>(in, shared, out + 512);
    auto bytes = (const signed char *)words;
    product<signed char, int, 32, 8, wmma::row_major, wmma::col_major>(bytes, bytes + 512, out + 768);
    tiles(shared, words, out + 1024 + threadIdx.x);
    halves(in + threadIdx.x, out + 1088 + threadIdx.x);
    out[1184 + threadIdx.x] = diverge(words[threadIdx.x]);
}
