/* divergence.h: a divergence is a kernel that did not agree with the reference. If its verdict
 * blames the compiler it is stored as a finding; otherwise it is only counted, as undecided. */
#ifndef LANESMITH_CAMPAIGN_CONTEXT_DIVERGENCE_H
#define LANESMITH_CAMPAIGN_CONTEXT_DIVERGENCE_H
#include "campaign/context/worker_context.h"
#include "campaign/store/finding.h"

typedef struct Divergence {
    Judge *judge;
    const Kernel *kernel;
    uint64_t seed;
    Judgement judgement;   /* from its batch */
    bool was_judged_alone; /* and so in its original text, which is then what is stored */
} Divergence;

/* Saves it under the name of the job's compiler. It fails if that has been replaced. */
bool record_finding(const WorkerContext *ctx, Arena *arena, Finding *finding, Error *err);
/* The same, and counts one hit of it in `stats`. */
bool record_hit(const WorkerContext *ctx, Arena *arena, Finding *finding, Stats *stats, Error *err);
/* The id that record_divergence gives it. */
const char *divergence_finding_id(const WorkerContext *ctx, Arena *arena,
                                  const Divergence *divergence);
/* The finding is left pending, for triage. With --no-triage the kernel is first judged again
 * alone, which may change the verdict in `divergence`. */
bool record_divergence(const WorkerContext *ctx, Arena *arena, Divergence *divergence, Stats *stats,
                       Error *err);
/* Counts it under its reason: the judgement's detail, without the numbers. */
void count_undecided(Arena *arena, const char *target, const Judgement *judgement, uint64_t seed,
                     Stats *stats);

#endif
