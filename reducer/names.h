/* names.h: short, plain names for all that a kernel defines. */
#ifndef LANESMITH_REDUCER_NAMES_H
#define LANESMITH_REDUCER_NAMES_H
#include "core/exec/access.h"
#include "core/program/kernel.h"

/* A parameter is named for whether `accesses` writes its buffer. */
void kernel_tidy_names(Kernel *kernel, const AccessLog *accesses);

#endif
