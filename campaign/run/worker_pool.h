/* worker_pool.h: a campaign's worker processes, as the supervisor sees them. A worker takes one job
 * at a time and replies with its stats. One that fails or dies is gone, and a later job spawns a
 * new one. */
#ifndef LANESMITH_CAMPAIGN_RUN_WORKER_POOL_H
#define LANESMITH_CAMPAIGN_RUN_WORKER_POOL_H
#include <sys/types.h>

#include "campaign/context/worker_context.h"

typedef struct Worker {
    pid_t pid; /* 0 until it is needed */
    int socket;
    bool busy;
    Job job;
    double started_at;
    bool reported_stall;
    Text reply; /* as much of it as has arrived */
} Worker;

typedef struct WorkerPool {
    const CampaignOptions *options;
    const char *shard_folder;
    const GpuPool *gpus;
    Worker *items;
    uint32_t size;
} WorkerPool;

typedef struct JobReport {
    Job job;
    JobEnd end;
    bool crashed; /* with JOB_LOST: by its own doing, not killed from outside */
    double seconds;
    Stats stats; /* with JOB_DONE; the caller frees it */
    Error problem;
} JobReport;

WorkerPool worker_pool_create(Arena *arena, const CampaignOptions *options, const GpuPool *gpus,
                              const char *shard_folder);
uint32_t worker_pool_busy_count(const WorkerPool *pool);
/* Some worker must be idle. */
bool worker_pool_assign(WorkerPool *pool, const Job *job, Error *err);
/* Waits up to `seconds` for a job to end; false if none has. */
bool worker_pool_wait(WorkerPool *pool, double seconds, JobReport *report);
/* worker_pool_wait then reports its job as lost. */
void worker_kill(const Worker *worker);
/* Ends it within a second or so. Its job is dropped, with no report. */
void worker_stop(Worker *worker);
/* Ends every worker within a second or so. Their unfinished jobs are dropped. */
void worker_pool_stop(WorkerPool *pool);

#endif
