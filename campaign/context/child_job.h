/* child_job.h: a job in another process, and the reply with which that process answers.
 * A reply is one line of JSON: the job's stats, or else its error. The worker pool's long-lived
 * processes send replies over sockets; child_job_run forks a process for a single one. */
#ifndef LANESMITH_CAMPAIGN_CONTEXT_CHILD_JOB_H
#define LANESMITH_CAMPAIGN_CONTEXT_CHILD_JOB_H
#include "campaign/context/worker_context.h"
#include "core/base/process.h"

/* `problem` is NULL if the job succeeded. The caller may add members of its own. */
json_t *job_reply_create(const WorkerContext *ctx, const Stats *stats, const Error *problem);
/* With JOB_DONE it adds to `stats`; with JOB_FAILED or JOB_OUTDATED it sets `problem`.
 * A reply that is NULL or malformed gives JOB_LOST. */
JobEnd job_reply_read(const json_t *reply, Stats *stats, Error *problem);

typedef struct ChildJob {
    const char *name; /* of the process, in errors */
    const CampaignOptions *options;
    const GpuPool *gpus;
    const char *shard_folder;
    /* Runs in the child, on a new context, and ends with child_job_exit. */
    void (*run)(WorkerContext *ctx, void *argument);
    void *argument;
} ChildJob;

typedef struct ChildResult {
    ProcessResult process; /* in the arena; it says how a child without a reply ended */
    json_t *reply;         /* NULL if there is none; the caller releases it */
} ChildResult;

/* Waits for the child, and reads its reply as job_reply_read does. It also gives JOB_FAILED if the
 * child cannot start, or a stop is requested. */
JobEnd child_job_run(Arena *arena, ChildJob job, ChildResult *result, Stats *stats, Error *problem);
/* In the child: sends the reply and closes the context. */
_Noreturn void child_job_exit(WorkerContext *ctx, json_t *reply);

#endif
