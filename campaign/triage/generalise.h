/* generalise.h: give a reduced kernel inputs in place of the constants that its bug does not need.
 * A compiler folds a kernel of constants, and leaves one value and no instruction to look at. */
#ifndef LANESMITH_CAMPAIGN_TRIAGE_GENERALISE_H
#define LANESMITH_CAMPAIGN_TRIAGE_GENERALISE_H
#include "campaign/triage/essentials.h"

/* A copy, whose instructions keep their ids. False if there is no such constant, or if the kernel
 * is not plain. */
bool kernel_generalise(Arena *arena, const StudiedKernel *studied, Kernel *general);

#endif
