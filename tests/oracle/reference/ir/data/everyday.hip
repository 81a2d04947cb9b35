// Everyday kernels, for AMDGPU and NVPTX, written without either vendor's headers.
// Each takes 256 words in and gives 256 out, in two blocks of 64 threads.
#define KERNEL(name) extern "C" __attribute__((global)) void name(const unsigned *in, unsigned *out)
#define DEVICE __attribute__((device))
#define SHARED __attribute__((shared))

#ifdef __AMDGCN__
#define THREAD __builtin_amdgcn_workitem_id_x()
#define ID (__builtin_amdgcn_workgroup_id_x() * __builtin_amdgcn_workgroup_size_x() + THREAD)
DEVICE static void synchronise() {
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
    __builtin_amdgcn_s_barrier();
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}
DEVICE static int exchange(int value, int gap) {
    return __builtin_amdgcn_ds_bpermute((THREAD ^ gap) * 4, value);
}
#else
#define THREAD __nvvm_read_ptx_sreg_tid_x()
#define ID (__nvvm_read_ptx_sreg_ctaid_x() * __nvvm_read_ptx_sreg_ntid_x() + THREAD)
DEVICE static void synchronise() { __syncthreads(); }
DEVICE static int exchange(int value, int gap) { return __nvvm_shfl_sync_bfly_i32(-1, value, gap, 31); }
#endif

KERNEL(block_sum) {
    SHARED unsigned partial[2];
    unsigned sum = in[ID];
    for (int gap = 16; gap; gap /= 2)
        sum += exchange(sum, gap);
    if (THREAD % 32 == 0)
        partial[THREAD / 32] = sum;
    synchronise();
    out[ID] = partial[0] + partial[1];
}

KERNEL(histogram) {
    __atomic_fetch_add(&out[in[ID] % 7], 1, __ATOMIC_RELAXED);
    unsigned seen = __atomic_load_n(&out[8], __ATOMIC_RELAXED);
    while (!__atomic_compare_exchange_n(&out[8], &seen, seen * (in[ID] | 1) + (in[ID] | 1) - 1, true,
                                        __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
    }
}

struct Particle {
    long long position;
    _Float16 mass;
    unsigned charge : 5, spin : 3;
    bool alive;
    unsigned char tags[21];
};

__attribute__((constant)) const short weights[4] = {3, -5, 7, 11};

DEVICE __attribute__((noinline)) Particle advance(Particle particle, unsigned step) {
    particle.position += weights[step % 4] * (long long)particle.charge;
    particle.mass = particle.mass / (_Float16)3;
    particle.tags[step % 21] ^= particle.spin;
    particle.alive = step & 8;
    return particle;
}

KERNEL(structs) {
    Particle particle = {in[ID], (_Float16)(in[ID] % 1000), in[ID] % 32, 5, false, {1, 2, 3}};
    for (int i = 0; i < 3; i++)
        particle = advance(particle, in[ID + i]);
    out[ID] = particle.position + (unsigned)(particle.mass * 16) + particle.tags[1] + particle.alive;
}

KERNEL(quantise) {
    float values[8], largest = 0;
    for (int i = 0; i < 8; i++) {
        values[i] = (int)in[(ID + i) % 256] / 65536.0f;
        largest = __builtin_fmaxf(largest, __builtin_fabsf(values[i]));
    }
    signed char *bytes = (signed char *)out + ID * 8;
    for (int i = 0; i < 8; i++)
        bytes[i] = (signed char)__builtin_rintf(values[i] * 127 / largest);
}

KERNEL(lookup) {
    unsigned code;
    switch (in[ID] % 6) {
    case 0: code = 17; break;
    case 1: code = 4; break;
    case 2: code = 90000; break;
    case 4: code = 33; break;
    default: code = 8; break;
    }
    unsigned __int128 wide = (unsigned __int128)in[ID] << 70 | code;
    out[ID] = (wide * wide >> 64) + __builtin_rotateleft32(code, in[ID]) + __builtin_clz(in[ID] | 1);
}
