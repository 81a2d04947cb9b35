/* prefetch.h: tell the judges of the files to come, so that many small ones cost less. */
#ifndef LANESMITH_CLI_PREFETCH_H
#define LANESMITH_CLI_PREFETCH_H
#include "cli/input.h"

/* Changes no result and prints nothing: a file that fails here fails again in its turn. */
void prefetch_inputs(JudgePool *pool, const StringList *paths, const InputSettings *settings,
                     const JudgeSettings *judges);

#endif
