/* classify.h: the reach of a kernel, read from its text. Nothing is compiled. */
#ifndef LANESMITH_ORACLE_REACH_CLASSIFY_H
#define LANESMITH_ORACLE_REACH_CLASSIFY_H
#include "core/program/kernel.h"
#include "oracle/reach/reach.h"
#include "runners/target.h"

/* `kernel` shows a bug on `target`. Every instruction counts, so it should be reduced.
 * `has_source_twin` says that the same bug is known to show from CUDA or HIP. */
Reach reach_classify(Arena *arena, const Target *target, const Kernel *kernel,
                     bool has_source_twin);

#endif
