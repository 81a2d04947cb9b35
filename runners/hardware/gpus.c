#include "runners/hardware/gpus.h"

#include <string.h>

#include "runners/hardware/executor/child.h"
#include "runners/hardware/executor/payload.h"

enum { FIRST_BLACKWELL = 100 };

static bool ask_worker(Arena *arena, const Device *device, GpuList *list, Error *err) {
    if (!device->driver)
        return FAIL(err, "%s code runs on the CPU", device->name);
    Child child;
    if (!child_start(&child, device, CHILD_WORKER, err))
        return false;
    Message reply = child_ask(&child, arena, &(Message){MESSAGE_LIST}, 0);
    child_stop(&child);
    list->is_absent = reply.kind == MESSAGE_NO_GPU;
    return message_succeeded(&reply, err) && payload_to_gpus(arena, reply.payload, list, err);
}

const GpuList *gpus_find(ArchFamily family) {
    static Arena arena;
    static GpuList lists[ARCH_X86 + 1];
    GpuList *list = &lists[family];
    Error err;
    if (!list->gpus.count && !list->problem && !ask_worker(&arena, device_for(family), list, &err))
        *list = (GpuList){.problem = arena_string(&arena, err.message), list->is_absent};
    return list;
}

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
