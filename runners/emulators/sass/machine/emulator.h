/* emulator.h: run one launch of a kernel to its end.
 * Blocks run one after another, and the warps of a block take turns. The same
 * request always gives the same outcome. */
#ifndef LANESMITH_RUNNERS_EMULATORS_SASS_MACHINE_EMULATOR_H
#define LANESMITH_RUNNERS_EMULATORS_SASS_MACHINE_EMULATOR_H
#include "runners/emulators/sass/machine/cubin.h"
#include "runners/runner.h"

/* A request without a step limit gets this one. */
#define SASS_DEFAULT_MAX_STEPS (UINT64_C(1) << 28)

Outcome sass_emulate(Arena *arena, SassCubin *cubin, const SassKernel *kernel,
                     const RunRequest *request);

#endif
