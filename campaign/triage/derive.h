/* derive.h: find a small kernel's signature by experiment.
 * Each source operand is hidden in turn, and each instruction replaced (see neutralise.h). Where
 * that fixes the kernel, the operand or instruction is essential to the bug. */
#ifndef LANESMITH_CAMPAIGN_TRIAGE_DERIVE_H
#define LANESMITH_CAMPAIGN_TRIAGE_DERIVE_H
#include "campaign/triage/bug_signature.h"
#include "campaign/triage/neutralise.h"

/* One signature for each kernel, all of which ran wrongly. The experiments share one batch. */
bool derive_signatures(Judge *judge, Arena *arena, IndexedKernel *kernels, uint32_t count,
                       BugSignature *signatures, Error *err);

#endif
