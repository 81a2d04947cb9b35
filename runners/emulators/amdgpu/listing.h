/* listing.h: a loaded kernel's machine code as text. Each instruction has its offset from the
 * start of its function, as in the detail of a fault. */
#ifndef LANESMITH_RUNNERS_EMULATORS_AMDGPU_LISTING_H
#define LANESMITH_RUNNERS_EMULATORS_AMDGPU_LISTING_H
#include "runners/emulators/amdgpu/machine/emulator.h"

/* The kernel, then each function whose address it or a listed function computes. */
bool gcn_list_kernel(GcnEmulator *emulator, const char *kernel, Text *out, Error *err);

#endif
