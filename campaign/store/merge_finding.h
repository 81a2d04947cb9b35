/* merge_finding.h: copy a finding between campaigns whose manifests have been read.
 * Where both have one cause, the better copy is kept, whichever comes first, and the other's
 * kernels join its samples. */
#ifndef LANESMITH_CAMPAIGN_STORE_MERGE_FINDING_H
#define LANESMITH_CAMPAIGN_STORE_MERGE_FINDING_H
#include "core/base/arena.h"
#include "core/base/error.h"

/* Returns its id in `into_campaign`, or NULL on failure. A focus or steering can give one seed, and
 * so one id, to another kernel: the later one then becomes "ID-2". */
const char *merge_finding(Arena *arena, const char *from_campaign, const char *into_campaign,
                          const char *id, Error *err);

#endif
