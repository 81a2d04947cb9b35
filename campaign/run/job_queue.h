/* job_queue.h: which kernels a shard fuzzes next, and how many to a job.
 * Each position of a target's stream is handed out once, unless its job is put back. The targets
 * advance evenly. */
#ifndef LANESMITH_CAMPAIGN_RUN_JOB_QUEUE_H
#define LANESMITH_CAMPAIGN_RUN_JOB_QUEUE_H
#include "campaign/context/job.h"
#include "campaign/context/options.h"
#include "campaign/store/shard.h"

typedef struct TargetJobs {
    RangeSet taken;  /* done, or with a worker */
    uint64_t length; /* of its stream */
    uint64_t taken_count;
    uint32_t next_size; /* grows as jobs succeed, and shrinks when one is put back */
    double seconds_per_kernel;
} TargetJobs;

typedef struct JobQueue {
    Arena *arena;
    TargetJobs *targets;
    uint32_t target_count;
    uint32_t largest_job;
} JobQueue;

/* It leaves out what the shard has done. A zeroed queue has no kernels. */
JobQueue job_queue_create(Arena *arena, const CampaignOptions *options, const Shard *shard);
bool job_queue_has_kernels(const JobQueue *queue);
/* A job without a GPU for the target that is furthest behind, small enough to end in time.
 * False if no kernel is left. */
bool job_queue_take(JobQueue *queue, double seconds_left, Job *job);
void job_queue_complete(JobQueue *queue, const Job *job, double seconds);
/* The job's kernels will be taken again in smaller jobs, which isolates one that kills workers. */
void job_queue_put_back(JobQueue *queue, const Job *job);

#endif
