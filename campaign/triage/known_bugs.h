/* known_bugs.h: the bugs that a user has met before, and how many of a campaign's causes are not
 * among them. These serve `fuzz --known` and `--fail-on-new`. */
#ifndef LANESMITH_CAMPAIGN_TRIAGE_KNOWN_BUGS_H
#define LANESMITH_CAMPAIGN_TRIAGE_KNOWN_BUGS_H
#include "campaign/triage/known.h"

/* Appends their kernels. Each folder is a campaign's or a finding's, or holds kernel files and
 * findings. */
bool known_bugs_list(Arena *arena, const StringList *folders, KnownList *known, Error *err);

typedef struct NewCauses {
    uint32_t certain;
    uint32_t undecided; /* unconfirmed, seen on one GPU only, or still awaiting triage */
} NewCauses;

bool new_causes_count(const char *campaign_folder, NewCauses *causes, Error *err);

#endif
