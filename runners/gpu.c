#include "runners/gpu.h"

#include <string.h>

enum { FIRST_BLACKWELL = 100 };

/* A cubin runs on its own major version, from its minor version on; one for sm_NNa runs on
 * that chip alone. An AMD code object runs only on its own chip. */
bool gpu_runs(const Gpu *gpu, const Arch *arch) {
    if (gpu->arch.family != arch->family)
        return false;
    if (arch->family != ARCH_NVIDIA || arch->suffix == 'a')
        return gpu->arch.number == arch->number;
    return gpu->arch.number / 10 == arch->number / 10 && gpu->arch.number >= arch->number;
}

/* Blackwell's fp4 and fp6 instructions are not in its plain architectures. */
Arch gpu_native_arch(const Gpu *gpu) {
    Arch arch = gpu->arch;
    if (arch.family == ARCH_NVIDIA && arch.number >= FIRST_BLACKWELL)
        arch.name[strlen(arch.name)] = arch.suffix = 'a';
    return arch;
}
