/* triage.h: a worker's job of finding the causes of pending findings.
 * It files the repeats of known causes (dedup.h), and reduces and files the smallest kernels that
 * are left (reduction_group.h). It repeats that until its CPU time is used. What it does not reach
 * stays pending, and so does what another compiler or runner found. */
#ifndef LANESMITH_CAMPAIGN_TRIAGE_TRIAGE_H
#define LANESMITH_CAMPAIGN_TRIAGE_TRIAGE_H
#include "campaign/context/worker_context.h"

/* Runs the job in hand. `stats` gets the hits, and the pending findings that they replace. */
bool triage_run(const WorkerContext *ctx, const JudgeList *judges, Stats *stats, Error *err);

#endif
