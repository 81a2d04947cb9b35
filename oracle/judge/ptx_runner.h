/* ptx_runner.h: the PTX reference as the runner of nvptx and nvvm.
 * Its image is PTX text, and its outcomes may have unspecified bits. */
#ifndef LANESMITH_ORACLE_JUDGE_PTX_RUNNER_H
#define LANESMITH_ORACLE_JUDGE_PTX_RUNNER_H
#include "runners/runner.h"

extern const Runner ptx_runner;

/* Restates a reference's outcome on a compiler's output as a runner would give it. */
void outcome_as_compiled(Outcome *outcome);

#endif
