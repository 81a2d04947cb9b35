/* buggy_input.h: pick one kernel and one build, for a command that works on one bug.
 * The choice is the first to show a confirmed bug, or else the first to show any, or else the
 * first. Nothing is judged where there is no choice, or where the user gave several targets. */
#ifndef LANESMITH_ORACLE_CHECK_BUGGY_INPUT_H
#define LANESMITH_ORACLE_CHECK_BUGGY_INPUT_H
#include "oracle/input/input.h"

/* Loads the file, and chooses among its kernels and their builds. `own_kind_only` must be off. */
bool input_load_buggy(Arena *arena, const InputPath *path, const InputOptions *options,
                      const JudgeSettings *judges, JudgePool *pool, InputKernel *input, Error *err);
/* Leaves a kernel that is already loaded with only the chosen build. */
bool input_keep_buggy_build(Arena *arena, JudgePool *pool, const JudgeSettings *judges,
                            InputKernel *input, Error *err);

#endif
