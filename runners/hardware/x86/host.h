/* host.h: what this CPU can run. */
#ifndef LANESMITH_RUNNERS_HARDWARE_X86_HOST_H
#define LANESMITH_RUNNERS_HARDWARE_X86_HOST_H
#include "core/base/arena.h"
#include "core/program/arch.h"

const char *host_name(Arena *arena);
/* The first feature that code for `arch` needs and that is not in `features`, or NULL.
 * `features` is a list in LLVM's form: "+avx,-avx512f". */
const char *host_missing_feature(const Arch *arch, const char *features);
const char *host_features(Arena *arena);

#endif
