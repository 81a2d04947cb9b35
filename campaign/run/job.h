/* job.h: a worker's unit of work: generate some kernels, judge them, file what diverges. */
#ifndef LANESMITH_CAMPAIGN_RUN_JOB_H
#define LANESMITH_CAMPAIGN_RUN_JOB_H
#include "campaign/run/roster.h"
#include "campaign/run/watch.h"
#include "campaign/store/ranges.h"
#include "campaign/store/stats.h"

typedef struct Job {
    uint32_t target;
    Range positions; /* in that target's stream */
    uint32_t gpu;    /* a slot of the roster, or NO_INDEX */
    /* Above 0, it is a job of triage for this much CPU time, and starts nothing after the
     * deadline. Its positions are then an empty range that counts such jobs. */
    double triage_seconds, deadline;
} Job;

/* The judges for one target and GPU, and the compilers that they found. */
typedef struct OpenJudges {
    JudgeList list;
    Watch watch;
    const char *compiler; /* the name of that build: see builds.h */
} OpenJudges;

/* What a worker keeps between jobs. */
typedef struct Workbench {
    const CampaignOptions *options;
    const char *shard_folder;
    const Roster *roster;
    Arena *arena;
    OpenJudges *judges; /* for each target and GPU */
    Job job;            /* the one in hand */
    bool is_outdated; /* a compiler was replaced, so the job failed and the bench must be closed */
} Workbench;

Workbench workbench_create(Arena *arena, const CampaignOptions *options, const Roster *roster,
                           const char *shard_folder);
/* Opens them when first needed; NULL on failure. */
const JudgeList *workbench_judges(const Workbench *bench, uint32_t target, uint32_t gpu,
                                  Error *err);
/* Those of the job in hand, which must be open. */
const OpenJudges *workbench_in_use(const Workbench *bench);
/* As finding_id, but it tells apart the builds of one version. */
const char *workbench_finding_id(const Workbench *bench, Arena *arena, const Judge *judge,
                                 Verdict verdict, const char *identity);
/* Ends the job in hand, which went well if `ok`. It fails if a compiler was replaced meanwhile. */
bool workbench_finish(Workbench *bench, bool ok, Error *err);
void workbench_close(Workbench *bench);
/* Of this process and all that has run for it. */
double job_cpu_seconds(void);
bool job_run(Workbench *bench, const Job *job, Stats *stats, Error *err);

#endif
