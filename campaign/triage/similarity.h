/* similarity.h: whether two reduced kernels have one cause, by their signatures.
 * Some differences rule that out. Otherwise each aspect adds to a score or takes from it, as in
 * record linkage, and a symptom counts for more the fewer causes have it. */
#ifndef LANESMITH_CAMPAIGN_TRIAGE_SIMILARITY_H
#define LANESMITH_CAMPAIGN_TRIAGE_SIMILARITY_H
#include "campaign/triage/causes.h"

typedef struct CauseMatch {
    Cause *same;    /* the cause with the form that scores best, if that is enough; else NULL */
    Cause *similar; /* that cause, if it is nearly enough; else NULL */
} CauseMatch;

CauseMatch causes_match(const Causes *causes, const BugSignature *signature);
/* Words that are the same for kernels that plainly have one cause, in any campaign. */
const char *signature_identity(Arena *arena, const BugSignature *signature);

#endif
