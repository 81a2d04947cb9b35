// Ways for the threads of a block to wait for each other. Each kernel takes four zeroed words, and
// leaves the number of its threads in the last.
#define KERNEL(name) extern "C" __global__ void name(unsigned *words)
#define SHARED_WORDS                                                                               \
    __shared__ unsigned shared[2];                                                                 \
    if (threadIdx.x < 2)                                                                           \
        shared[threadIdx.x] = 0;                                                                   \
    __syncthreads()

__device__ void count(volatile unsigned *words) {
    __threadfence();
    words[3] = words[3] + 1;
    __threadfence();
}

__device__ unsigned acquire(const unsigned *word) {
    unsigned value;
    asm volatile("ld.acquire.gpu.u32 %0, [%1];" : "=r"(value) : "l"(word) : "memory");
    return value;
}

__device__ __noinline__ void lock(unsigned *word) {
    while (atomicCAS(word, 0, 1)) {}
}

KERNEL(swap) {
    while (atomicCAS(words, 0, 1)) {}
    count(words);
    atomicExch(words, 0);
}

KERNEL(called_then_barrier) {
    SHARED_WORDS;
    if (threadIdx.x % 3) {
        lock(shared);
        count(words);
        atomicExch(shared, 0);
    }
    __syncthreads();
    if (threadIdx.x % 3 == 0) {
        lock(words);
        count(words);
        atomicExch(words, 0);
    }
    __syncwarp();
}

KERNEL(taken_repeatedly) {
    for (unsigned i = 0; i < 2 * (threadIdx.x % 2) + words[2]; i++) {
        do {
            while (*(volatile unsigned *)words) {}
        } while (atomicExch(words, 1));
        count(words);
        atomicExch(words, 0);
    }
}

KERNEL(ticket) {
    unsigned mine = atomicAdd(words, 1);
    while (acquire(words + 1) != mine) {}
    count(words);
    atomicAdd(words + 1, 1);
}

KERNEL(backing_off) {
    for (unsigned delay = 8; atomicCAS(words, 0, 1); delay++)
        __nanosleep(delay);
    count(words);
    atomicExch(words, 0);
}

KERNEL(counting_attempts) {
    volatile unsigned *attempts = words + 1;
    while (atomicAdd(words, 1))
        *attempts = *attempts + 1;
    count(words);
    atomicExch(words, 0);
}

KERNEL(last_thread_first) {
    SHARED_WORDS;
    volatile unsigned *turn = shared;
    while (*turn != blockDim.x - 1 - threadIdx.x) {}
    count(words);
    *turn = *turn + 1;
}

KERNEL(last_warp_first) {
    while (acquire(words) != (blockDim.x - 1 - threadIdx.x) / 32) {}
    atomicAdd(words + 3, 1);
    __syncwarp();
    if (threadIdx.x % 32 == 0)
        atomicAdd(words, 1);
}

KERNEL(both_sides_wait) {
    volatile unsigned *flags = words;
    if (threadIdx.x % 2) {
        flags[0] = 1;
        while (!flags[1]) {}
    } else {
        while (!flags[0]) {}
        flags[1] = 1;
    }
    atomicAdd(words + 3, __shfl_xor_sync(~0u, threadIdx.x % 2, 1) * 2);
}

// These two need more.
KERNEL(never_released) {
    while (atomicCAS(words, 0, 1)) {}
    count(words);
}

KERNEL(grid_barrier) {
    atomicAdd(words, 1);
    while (acquire(words) < gridDim.x * blockDim.x) {}
}
