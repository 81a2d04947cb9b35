// A block-wise hash, with the fault of crashes/ptxas/sat-merged-constants.ptx in one of its rounds.
// nvcc makes over 2,000 lines of it. The wrong value reaches the output through shared memory, a
// loop, a warp shuffle and every later round.
// lanesmith: -t ptxas:sm_90:O3 --grid 2 --block 64 --arg u32[2048]=rand:1 --arg u32[1024] --arg u32=3
constexpr int THREADS = 64, WORDS = 16, STATE = 8, ROUNDS = 64, FAULTY_ROUND = 37;

__device__ __forceinline__ unsigned rotate(unsigned x, int by) {
    return __funnelshift_r(x, x, by);
}

__device__ __forceinline__ int add_saturating(int a, int b) {
    int sum;
    asm("add.sat.s32 %0, %1, %2;" : "=r"(sum) : "r"(a), "r"(b));
    return sum;
}

extern "C" __global__ void digest(const unsigned *message, unsigned *digests, unsigned passes) {
    __shared__ unsigned exchange[THREADS];
    unsigned thread = blockIdx.x * THREADS + threadIdx.x, w[WORDS], s[STATE];
#pragma unroll
    for (int i = 0; i < WORDS; i++)
        w[i] = message[thread * WORDS + i];
#pragma unroll
    for (int i = 0; i < STATE; i++)
        s[i] = 0x6a09e667u * (i + 1) ^ w[i];
#pragma unroll 1
    for (unsigned pass = 0; pass < passes; pass++) {
#pragma unroll
        for (int round = 0; round < ROUNDS; round++) {
            unsigned near = w[(round + 14) % WORDS], far = w[(round + 1) % WORDS];
            w[round % WORDS] += (rotate(far, 7) ^ rotate(far, 18) ^ far >> 3) +
                                (rotate(near, 17) ^ near >> 10) + w[(round + 9) % WORDS];
            unsigned a = s[0], e = s[4];
            unsigned high = s[7] + (rotate(e, 6) ^ rotate(e, 11)) + ((e & s[5]) ^ (~e & s[6])) +
                            0x428a2f98u * (round + 1) + w[round % WORDS];
            unsigned low = (rotate(a, 2) ^ rotate(a, 13)) + ((a & s[1]) ^ (s[1] & s[2]));
            if (round == FAULTY_ROUND)
                low = add_saturating(low + 0x80000001u, 0x7fffffff);
            if (round % 16 == 15) {
                exchange[threadIdx.x] = high;
                __syncthreads();
                high ^= exchange[(threadIdx.x + 17) % THREADS] >> 1;
                __syncthreads();
                low += __shfl_xor_sync(~0u, low, 1) * 3;
            }
#pragma unroll
            for (int i = STATE - 1; i > 0; i--)
                s[i] = s[i - 1];
            s[4] += high;
            s[0] = high + low;
        }
    }
#pragma unroll
    for (int i = 0; i < STATE; i++)
        digests[thread * STATE + i] = s[i];
}
