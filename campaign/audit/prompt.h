/* prompt.h: what the agent is told. It keeps nothing between calls, so each prompt is whole. */
#ifndef LANESMITH_CAMPAIGN_AUDIT_PROMPT_H
#define LANESMITH_CAMPAIGN_AUDIT_PROMPT_H
#include "campaign/audit/call_log.h"
#include "runners/target.h"

/* `advice` is the user's own, or NULL. `earlier` has the calls so far about this chunk. */
Bytes prompt_write(Arena *arena, const Target *target, const char *advice, const Chunk *chunk,
                   const CallList *earlier);
/* The correct kernel that each prompt shows. */
const char *prompt_example(Arena *arena, const Target *target);

#endif
