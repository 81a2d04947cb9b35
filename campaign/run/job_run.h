/* job_run.h: what a campaign's worker does with a job. */
#ifndef LANESMITH_CAMPAIGN_RUN_JOB_RUN_H
#define LANESMITH_CAMPAIGN_RUN_JOB_RUN_H
#include "campaign/context/worker_context.h"

/* For a job of fuzzing or of triage. It adds the results and the CPU time to `stats`. */
bool job_run(WorkerContext *ctx, const Job *job, Stats *stats, Error *err);

#endif
