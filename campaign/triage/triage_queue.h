/* triage_queue.h: the supervisor's side of triage: when a worker may turn to the pending findings.
 * Triage keeps to a share of the shard's CPU time, and each job is granted some of that. A target
 * has one such job at a time, so that no cause is reduced twice at once. */
#ifndef LANESMITH_CAMPAIGN_TRIAGE_TRIAGE_QUEUE_H
#define LANESMITH_CAMPAIGN_TRIAGE_TRIAGE_QUEUE_H
#include "campaign/context/job.h"
#include "campaign/context/options.h"
#include "campaign/store/shard.h"

typedef struct TargetTriage {
    double seconds_granted; /* to its job in flight; 0 if it has none */
    uint64_t jobs;
    uint32_t idle_jobs; /* in a row, that resolved nothing */
} TargetTriage;

typedef struct TriageQueue {
    const CampaignOptions *options;
    Shard *shard;
    TargetTriage *targets;
    bool is_draining; /* nothing else is left to do, so it has no share to keep to */
} TriageQueue;

TriageQueue triage_queue_create(Arena *arena, const CampaignOptions *options, Shard *shard);
/* A job, if findings are pending and triage is within its share of the shard's CPU time. */
bool triage_queue_take(TriageQueue *queue, double deadline, Job *job);
/* `stats` is NULL for a job that failed, which is charged all that it was granted. */
void triage_queue_complete(TriageQueue *queue, const Job *job, const Stats *stats);
/* After a job that judged kernels. Its findings can be triaged even if the earlier ones cannot. */
void triage_queue_add_findings(TriageQueue *queue, uint32_t target, const Stats *stats);
/* Takes in the shard's pending findings that no state lists, as after the loss of its own. */
bool triage_queue_adopt_uncounted(TriageQueue *queue, Error *err);

#endif
