/* batch.h: some kernels of the job in hand, from their seeds to their place in its stats. */
#ifndef LANESMITH_CAMPAIGN_RUN_BATCH_H
#define LANESMITH_CAMPAIGN_RUN_BATCH_H
#include "campaign/run/job.h"
#include "generator/generator.h"

typedef struct Batch {
    Kernel *kernels;
    uint64_t *seeds;
    Judgement *judgements; /* the first judge's */
    uint32_t count;
} Batch;

Batch batch_create(Arena *arena, uint32_t count);
/* For the judge's target and the campaign's focus, with no seed yet. */
GeneratorOptions batch_generator_options(const Workbench *bench, Arena *arena, const Judge *judge);
/* Of the job's kernel at that offset. */
uint64_t batch_seed(const Workbench *bench, uint64_t offset);
/* Has each judge try them, and files what diverges. `scrutiny` is added to the first one's. */
bool batch_judge(const Workbench *bench, Arena *arena, const JudgeList *judges,
                 unsigned judge_flags, const Batch *batch, Stats *stats, Error *err);

#endif
