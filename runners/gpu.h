/* gpu.h: a GPU as its driver describes it, and the code that it can run.
 * These are plain values. hardware/gpus.h finds the machine's own. */
#ifndef LANESMITH_RUNNERS_GPU_H
#define LANESMITH_RUNNERS_GPU_H
#include "core/base/list.h"
#include "core/program/arch.h"

typedef struct Gpu {
    uint32_t index; /* for RunnerConfig.gpu */
    Arch arch;
    const char *name;
    const char *driver;
} Gpu;

typedef struct GpuList {
    LIST(Gpu) gpus;
    const char *problem; /* why there are none, or NULL */
    bool is_absent;      /* and it is only that there is no driver, or no GPU for it */
} GpuList;

/* Whether the GPU executes code that was compiled for `arch`. */
bool gpu_runs(const Gpu *gpu, const Arch *arch);
/* The architecture that has all of the GPU's instructions for lanesmith to test. */
Arch gpu_native_arch(const Gpu *gpu);

#endif
