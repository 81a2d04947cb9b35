/* worker_context.h: what a worker process keeps between jobs: the job in hand, and its judges.
 * A judge is opened when it is first needed. Judges own child processes, so a forked process must
 * create a context of its own. */
#ifndef LANESMITH_CAMPAIGN_CONTEXT_WORKER_CONTEXT_H
#define LANESMITH_CAMPAIGN_CONTEXT_WORKER_CONTEXT_H
#include "campaign/context/compiler_watch.h"
#include "campaign/context/gpu_pool.h"
#include "campaign/context/job.h"
#include "campaign/store/stats.h"

/* The judges for one target and GPU, and the compilers that they found. */
typedef struct OpenJudges {
    JudgeList list; /* one, or two with --runner both */
    CompilerWatch watch;
    const char *compiler; /* the name of that build: see builds.h */
} OpenJudges;

typedef struct WorkerContext {
    const CampaignOptions *options;
    const char *shard_folder;
    const GpuPool *gpus;
    Arena *arena;
    OpenJudges *judges; /* for each target and GPU */
    Job job;            /* the one in hand */
    bool is_outdated;   /* a compiler was replaced, so the context can run no further job */
} WorkerContext;

WorkerContext context_create(Arena *arena, const CampaignOptions *options, const GpuPool *gpus,
                             const char *shard_folder);
void context_close(WorkerContext *ctx);

/* Does the work of `ctx->job`, and adds the results to `stats`. */
typedef bool JobFn(const WorkerContext *ctx, const JudgeList *judges, void *argument, Stats *stats,
                   Error *err);
/* Takes the job in hand, opens its judges, calls `run`, and adds the CPU time to `stats`.
 * It also fails, setting `is_outdated`, if a compiler was replaced meanwhile. */
bool context_run_job(WorkerContext *ctx, const Job *job, JobFn *run, void *argument, Stats *stats,
                     Error *err);

/* Opens them unless they are open; NULL on failure. `gpu` is as in a Job. */
const JudgeList *context_open_judges(const WorkerContext *ctx, uint32_t target, uint32_t gpu,
                                     Error *err);
/* Makes a judge that the caller has opened that of the job in hand, so that its divergences can be
 * recorded. The context must then not be closed. */
bool context_borrow_judge(WorkerContext *ctx, uint32_t target, Judge *judge, Error *err);
/* Those of the job in hand, which must be open. */
const OpenJudges *context_judges(const WorkerContext *ctx);
/* As finding_id, but it tells apart the builds of one version. */
const char *context_finding_id(const WorkerContext *ctx, Arena *arena, const Judge *judge,
                               Verdict verdict, const char *identity);

/* Of this process, and of the compilers, executors and other children that ran for it. */
double worker_cpu_seconds(void);

#endif
