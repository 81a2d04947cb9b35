/* derive_pattern.h: the pattern by which a bug's code is found in other kernels. */
#ifndef LANESMITH_CAMPAIGN_TRIAGE_DERIVE_PATTERN_H
#define LANESMITH_CAMPAIGN_TRIAGE_DERIVE_PATTERN_H
#include "campaign/triage/essentials.h"

/* A loop with two entries, if the kernel has one; else the largest tree of essential links, or the
 * first wrong instruction. False if no experiment fixed the kernel. */
bool derive_pattern(const StudiedKernel *studied, Pattern *pattern);

#endif
