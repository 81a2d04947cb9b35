/* job.h: a worker's unit of work: generate some kernels, judge them, file what diverges. */
#ifndef LANESMITH_CAMPAIGN_RUN_JOB_H
#define LANESMITH_CAMPAIGN_RUN_JOB_H
#include "campaign/run/campaign.h"
#include "campaign/store/ranges.h"
#include "campaign/store/tally.h"

typedef struct Job {
    uint32_t target;
    Range positions; /* in that target's stream */
} Job;

/* What a worker keeps between jobs. */
typedef struct Workbench {
    const CampaignOptions *options;
    const char *shard_folder;
    Arena arena;
    JudgeList *judges; /* for each target, opened when first needed */
} Workbench;

Workbench workbench_create(const CampaignOptions *options, const char *shard_folder);
void workbench_close(Workbench *bench);
bool job_run(Workbench *bench, const Job *job, Tally *tally, Error *err);

#endif
