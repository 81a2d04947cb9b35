/* listing.h: machine code as text. Places are given as offsets from the start of a function. */
#ifndef LANESMITH_RUNNERS_EMULATORS_AMDGPU_MACHINE_LISTING_H
#define LANESMITH_RUNNERS_EMULATORS_AMDGPU_MACHINE_LISTING_H
#include "runners/emulators/amdgpu/machine/emulator.h"

/* "kernel+0x40: v_add_u32_e32 v0, v1, v2". The address must satisfy gcn_is_code. */
const char *gcn_describe_place(Arena *arena, const Emulator *emulator, uint64_t address);
/* The kernel, then each function whose address it or a listed function computes. */
bool gcn_list_kernel(Emulator *emulator, const char *kernel, Text *out, Error *err);

#endif
