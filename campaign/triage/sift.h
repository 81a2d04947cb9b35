/* sift.h: tell repeats of known causes from what is new, at about one compilation each.
 * A kernel that agrees once a cause's patterns are neutralised in it is a hit of that cause. */
#ifndef LANESMITH_CAMPAIGN_TRIAGE_SIFT_H
#define LANESMITH_CAMPAIGN_TRIAGE_SIFT_H
#include "campaign/triage/causes.h"

typedef LIST(Cause *) CauseList;

typedef struct Grain {
    Specimen specimen;
    Cause *cause;      /* that explains it, once one does */
    CauseList present; /* whose patterns it has, the likeliest first */
    uint32_t patterns; /* how many of theirs it had when last sifted */
} Grain;

/* Sets the cause of each grain that one explains. It compiles only those with a new match. */
bool sift(const Causes *causes, Grain *const *grains, uint32_t count, Error *err);
/* The patterns of the causes that are present in it. */
PatternList grain_patterns(const Grain *grain, Arena *arena);
/* The cause of a reduced kernel, where even a common pattern with other constants means much. */
bool sift_reduced(const Causes *causes, Specimen *reduced, Cause **cause, Error *err);

#endif
