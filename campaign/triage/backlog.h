/* backlog.h: the supervisor's side of triage: when a worker may turn to the pending findings.
 * A target has one such job at a time, so that no cause is reduced twice at once. */
#ifndef LANESMITH_CAMPAIGN_TRIAGE_BACKLOG_H
#define LANESMITH_CAMPAIGN_TRIAGE_BACKLOG_H
#include "campaign/run/job.h"
#include "campaign/store/shard.h"

typedef struct TargetBacklog {
    double seconds_granted; /* to its job in flight; 0 if it has none */
    uint64_t jobs;
    uint32_t idle_jobs; /* in a row, that resolved nothing */
} TargetBacklog;

typedef struct Backlog {
    const CampaignOptions *options;
    Shard *shard;
    TargetBacklog *targets;
    bool is_draining; /* nothing else is left to do, so it has no share to keep to */
} Backlog;

Backlog backlog_create(Arena *arena, const CampaignOptions *options, Shard *shard);
/* A job, if findings are pending and triage is within its share of the shard's CPU time. */
bool backlog_take(Backlog *backlog, double deadline, Job *job);
/* `stats` is NULL for a job that failed, which is charged all that it was granted. */
void backlog_complete(Backlog *backlog, const Job *job, const Stats *stats);
/* After a job that judged kernels. Its findings can be triaged even if the earlier ones cannot. */
void backlog_add(Backlog *backlog, uint32_t target, const Stats *stats);
/* Takes in the shard's pending findings that no state lists, as after the loss of its own. */
bool backlog_adopt_uncounted(Backlog *backlog, Error *err);

#endif
