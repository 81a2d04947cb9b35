#include "campaign/run/job_run.h"

#include <assert.h>

#include "campaign/context/batch.h"
#include "campaign/steer/guided.h"
#include "campaign/steer/suppressions.h"
#include "campaign/triage/triage.h"
#include "campaign/triage/triage_queue.h"

static bool run_unguided(const WorkerContext *ctx, Arena *arena, const JudgeList *judges,
                         const Avoidance *avoidance, Stats *stats, Error *err) {
    Batch batch = batch_create(arena, (uint32_t)range_length(ctx->job.positions));
    GeneratorOptions wanted = batch_generator_options(ctx, arena, judges->items[0]);
    for (uint32_t i = 0; i < batch.count; i++) {
        wanted.seed = batch_seed(ctx, i);
        batch.kernels[i] = generate_avoiding(avoidance, arena, &wanted);
        batch.seeds[i] = wanted.seed;
    }
    return batch_judge(ctx, arena, judges, 0, &batch, stats, err);
}

static bool run_fuzzing(const WorkerContext *ctx, const JudgeList *judges, UNUSED void *argument,
                        Stats *stats, Error *err) {
    Arena scratch = {0};
    Avoidance avoidance;
    bool ok = suppressions_read(ctx, judges->items[0], &scratch, &avoidance, err) &&
              (ctx->options->guidance.is_on
                   ? guided_run(ctx, &avoidance, stats, err)
                   : run_unguided(ctx, &scratch, judges, &avoidance, stats, err));
    arena_free(&scratch);
    /* Judging all of crashes/ is slow, so it waits for the first finding. Triage does it, unless
     * its share may hold it back. */
    double start = worker_cpu_seconds();
    ok = ok && (!stats->findings.count || !triage_has_share(ctx->options) ||
                suppressions_ensure(ctx, judges->items[0], err));
    stats->cpu.triage += worker_cpu_seconds() - start;
    return ok;
}

static bool run_triage(const WorkerContext *ctx, const JudgeList *judges, UNUSED void *argument,
                       Stats *stats, Error *err) {
    return triage_run(ctx, judges, stats, err) &&
           (!stats->resolved.count || suppressions_update(ctx, judges->items[0], err));
}

bool job_run(WorkerContext *ctx, const Job *job, Stats *stats, Error *err) {
    assert(job->kind == JOB_KIND_FUZZ || job->kind == JOB_KIND_TRIAGE);
    return context_run_job(ctx, job, job->kind == JOB_KIND_FUZZ ? run_fuzzing : run_triage, NULL,
                           stats, err);
}
