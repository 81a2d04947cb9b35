/* filing.h: what becomes of a kernel that did not agree. */
#ifndef LANESMITH_CAMPAIGN_RUN_FILING_H
#define LANESMITH_CAMPAIGN_RUN_FILING_H
#include "campaign/run/job.h"
#include "campaign/store/finding.h"

typedef struct Suspect {
    Judge *judge;
    const Kernel *kernel;
    uint64_t seed;
    Judgement judgement; /* from its batch */
} Suspect;

/* Saves it under the job's compiler. It fails if that has been replaced. */
bool file_finding(const Workbench *bench, Arena *arena, Finding *finding, Error *err);
/* A fault is saved as a pending finding. Without triage it is first judged again alone, which may
 * change the verdict. What is undecided is counted under its reason. */
bool file_suspect(const Workbench *bench, Arena *arena, Suspect *suspect, Stats *stats, Error *err);
void count_undecided(Arena *arena, const char *target, const Judgement *judgement, uint64_t seed,
                     Stats *stats);

#endif
