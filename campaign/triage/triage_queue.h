/* triage_queue.h: the supervisor's side of triage: which pending findings a worker gets, and when.
 * No two jobs have the same finding, so any number of workers can triage one target. What a job
 * does not resolve goes to the back of the queue. A finding that job after job fails to resolve
 * leaves the queue, and stays pending for a later run. */
#ifndef LANESMITH_CAMPAIGN_TRIAGE_TRIAGE_QUEUE_H
#define LANESMITH_CAMPAIGN_TRIAGE_TRIAGE_QUEUE_H
#include "campaign/context/job.h"
#include "campaign/context/options.h"
#include "campaign/store/shard.h"

typedef struct QueuedFinding {
    char id[FINDING_ID_SIZE];
    uint32_t target;
    uint32_t failed_jobs; /* that had it, and died or resolved nothing */
    double queued_at;
    bool is_taken;
} QueuedFinding;

typedef struct TargetTriage {
    uint32_t jobs_running, jobs_ended;
    uint64_t resolved;
    double seconds; /* that its ended jobs took */
} TargetTriage;

typedef struct TriageQueue {
    Arena *arena;
    const CampaignOptions *options;
    Shard *shard;
    TargetTriage *targets;
    LIST(QueuedFinding) findings;
    double created_at;
    double cpu_granted; /* to the jobs in flight */
} TriageQueue;

/* Whether --triage-share limits triage, which may then fall behind. */
bool triage_has_share(const CampaignOptions *options);

/* With the shard's pending findings. */
TriageQueue triage_queue_create(Arena *arena, const CampaignOptions *options, Shard *shard);
/* Adds the pending findings of a job that judged kernels for the target. */
void triage_queue_add_findings(TriageQueue *queue, uint32_t target, const Stats *stats);
/* Takes in the shard's pending findings that no state lists, as after the loss of its own. */
bool triage_queue_adopt_uncounted(TriageQueue *queue, Error *err);

/* A job that goes before fuzzing: enough findings wait, or triage is within its share.
 * `deadline` is when the job would be dropped. */
bool triage_queue_take_due(TriageQueue *queue, double deadline, Job *job);
/* A job for one of `idle_workers` that have nothing else to do, whatever the share. */
bool triage_queue_take_rest(TriageQueue *queue, double deadline, uint32_t idle_workers, Job *job);
/* `seconds` is how long the job took. `stats` is NULL if it failed; those are then its CPU time. */
void triage_queue_complete(TriageQueue *queue, const Job *job, const Stats *stats, double seconds);

/* How long the workers would take to empty the queue, by what its findings have cost so far. */
double triage_queue_seconds_needed(const TriageQueue *queue);

#endif
