/* input_bug.h: from a user's kernel to the bug that it shows. */
#ifndef LANESMITH_REDUCER_LOCALIZE_INPUT_BUG_H
#define LANESMITH_REDUCER_LOCALIZE_INPUT_BUG_H
#include "oracle/check/results.h"
#include "reducer/localize/bug.h"

typedef struct InputBug {
    InputKernel input; /* the caller loads this */
    TargetResult result;
    Bug bug;
} InputBug;

/* Judges the input, and fills in the rest. Their judge is the pool's. It is an error if the kernel
 * shows no bug, or if the settings have several targets or runners. */
bool input_bug_open(Arena *arena, JudgePool *pool, const JudgeSettings *settings, InputBug *found,
                    Error *err);

#endif
