/* prefetch.h: tell the judges of the files to come, so that many small ones cost less. */
#ifndef LANESMITH_ORACLE_CHECK_PREFETCH_H
#define LANESMITH_ORACLE_CHECK_PREFETCH_H
#include "oracle/input/input.h"

/* Changes no result and reports no error: a file that fails here fails again in its turn. */
void prefetch_inputs(JudgePool *pool, const InputPath *paths, uint32_t count,
                     const InputOptions *options, const JudgeSettings *judges);

#endif
