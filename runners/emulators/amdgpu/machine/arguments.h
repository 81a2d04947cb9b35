/* arguments.h: what the runtime puts in memory for a kernel: its arguments, hidden ones
 * included, and the dispatch packet. */
#ifndef LANESMITH_RUNNERS_EMULATORS_AMDGPU_MACHINE_ARGUMENTS_H
#define LANESMITH_RUNNERS_EMULATORS_AMDGPU_MACHINE_ARGUMENTS_H
#include "runners/emulators/amdgpu/machine/wave.h"

/* Sets the dispatch's two addresses. Fails if the launch does not fit the kernel's parameters. */
bool gcn_place_arguments(Dispatch *dispatch, Error *err);

#endif
