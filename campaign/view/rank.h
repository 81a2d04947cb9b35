/* rank.h: the order in which a user should read a campaign's findings. Every view has this one;
 * docs/triage.md describes it. */
#ifndef LANESMITH_CAMPAIGN_VIEW_RANK_H
#define LANESMITH_CAMPAIGN_VIEW_RANK_H
#include "campaign/store/stats.h"

/* In the order of their ranks. */
typedef enum FindingGroup {
    GROUP_NEW,
    GROUP_POSSIBLE_REPEAT,
    GROUP_KNOWN,
    GROUP_SUSPECT_HARDWARE,
    GROUP_DISPUTED,
    GROUP_PENDING,
    GROUP_COUNT
} FindingGroup;

/* Gives each known finding its entry of crashes/, and sorts the findings and the reasons. */
void rank_findings(Stats *stats);
FindingGroup finding_group(const FindingSummary *finding);
/* The first version that is right after the last that is wrong, by the finding's own survey and by
 * its entry. NULL if it is still wrong in the newest of them. */
const char *finding_fixed_in(const FindingSummary *finding);

#endif
