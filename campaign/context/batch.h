/* batch.h: a batch is some kernels of a fuzzing job, which are compiled and judged together. */
#ifndef LANESMITH_CAMPAIGN_CONTEXT_BATCH_H
#define LANESMITH_CAMPAIGN_CONTEXT_BATCH_H
#include "campaign/context/worker_context.h"
#include "generator/generator.h"

typedef struct Batch {
    Kernel *kernels;
    uint64_t *seeds;
    Judgement *judgements; /* the first judge's */
    uint32_t count;
} Batch;

Batch batch_create(Arena *arena, uint32_t count);
/* For the judge's target and the campaign's focus, with no seed yet. */
GeneratorOptions batch_generator_options(const WorkerContext *ctx, Arena *arena,
                                         const Judge *judge);
/* The seed of the job's kernel at that offset. */
uint64_t batch_seed(const WorkerContext *ctx, uint64_t offset);
/* Has each judge try the kernels, records the divergences, and counts the verdicts in `stats`.
 * `judge_flags` are for the first judge only. */
bool batch_judge(const WorkerContext *ctx, Arena *arena, const JudgeList *judges,
                 unsigned judge_flags, const Batch *batch, Stats *stats, Error *err);

#endif
