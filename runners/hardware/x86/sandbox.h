/* sandbox.h: a seccomp filter for the x86 executor, which runs strangers' code.
 * It leaves anonymous memory, a timer, and the descriptors to the parent. Any other system
 * call raises SIGSYS. */
#ifndef LANESMITH_RUNNERS_HARDWARE_X86_SANDBOX_H
#define LANESMITH_RUNNERS_HARDWARE_X86_SANDBOX_H
#include "core/base/error.h"

/* There is no way back. */
bool sandbox_enter(Error *err);

#endif
