/* reduce.h: shrink a user's CUDA or HIP while its front end keeps a bug, or a command its answer.
 * It edits tokens (edit.h). Each round screens many candidates in one batch (screen.h), and then
 * judges the best of them alone (trial.h). The result is one file, with the user's own names. */
#ifndef LANESMITH_REDUCER_CXX_REDUCE_H
#define LANESMITH_REDUCER_CXX_REDUCE_H
#include "reducer/reduce.h"

/* Whether the options' command passes the kernel's source, in a file of that name. */
bool command_takes_source(Arena *arena, const Kernel *kernel, const char *name,
                          const ReduceOptions *options, bool *takes, Error *err);
/* As reduce_kernel, for a kernel that has a source. `options` has no control, filter or limit.
 * `name` is the result's file's, by which its judgement names lines. Reduction.kernel is what the
 * front end makes of the result; under a command its module is empty. */
bool reduce_source(Arena *arena, const Kernel *kernel, const Judgement *judgement,
                   const Target *target, const char *name, const ReduceOptions *options,
                   Reduction *result, Error *err);

#endif
