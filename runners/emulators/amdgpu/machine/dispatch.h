/* dispatch.h: does what the runtime does before a kernel starts. It finds the kernel, checks the
 * launch against it, and puts the arguments and the dispatch packet in memory. */
#ifndef LANESMITH_RUNNERS_EMULATORS_AMDGPU_MACHINE_DISPATCH_H
#define LANESMITH_RUNNERS_EMULATORS_AMDGPU_MACHINE_DISPATCH_H
#include "runners/emulators/amdgpu/machine/wave.h"

/* The caller sets the fields up to `object`, and this sets the others but `shared`. It fails if the
 * launch does not fit the kernel's parameters. A launch beyond the emulator's limits makes the
 * outcome RUN_UNSUPPORTED. */
bool gcn_dispatch_prepare(GcnDispatch *dispatch, Error *err);

#endif
