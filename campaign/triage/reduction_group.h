/* reduction_group.h: pending findings that are reduced together, since most of what a small kernel
 * costs is starting the tools. Each is then filed under its cause, or dismissed. */
#ifndef LANESMITH_CAMPAIGN_TRIAGE_REDUCTION_GROUP_H
#define LANESMITH_CAMPAIGN_TRIAGE_REDUCTION_GROUP_H
#include "campaign/triage/back_end.h"
#include "campaign/triage/pending.h"

/* Whether a reduction of it has begun before, and so may have killed its worker. */
bool pending_was_attempted(Arena *arena, const PendingFinding *pending);
/* Closes each of them. One that this run cannot judge stays pending. */
bool reduce_and_file(Causes *causes, BackEndCauses *back_end, PendingFinding *const *findings,
                     uint32_t count, Stats *stats, Error *err);

#endif
