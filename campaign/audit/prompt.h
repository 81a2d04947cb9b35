/* prompt.h: what the agent is told. It keeps nothing between calls, so each prompt is whole. */
#ifndef LANESMITH_CAMPAIGN_AUDIT_PROMPT_H
#define LANESMITH_CAMPAIGN_AUDIT_PROMPT_H
#include "campaign/audit/ledger.h"
#include "runners/target.h"

/* `advice` is the user's own, or NULL. `earlier` has the calls so far about this piece. */
Bytes prompt_write(Arena *arena, const Target *target, const char *advice, const Piece *piece,
                   const CallList *earlier);
/* The sound kernel that each prompt shows. */
const char *prompt_example(Arena *arena, const Target *target);

#endif
