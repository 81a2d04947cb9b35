/* triage.h: a worker's job of turning pending findings into hits of causes.
 * It sifts out the repeats, reduces the smallest kernel that is left, files its cause, and sifts
 * again, until its CPU time is used. What it does not reach stays pending, and so
 * does what another compiler or runner found. */
#ifndef LANESMITH_CAMPAIGN_TRIAGE_TRIAGE_H
#define LANESMITH_CAMPAIGN_TRIAGE_TRIAGE_H
#include "campaign/run/job.h"

/* Works on the bench's job. The stats gets the hits, and the pending findings that they replace. */
bool triage_run(const Workbench *bench, const JudgeList *judges, Stats *stats, Error *err);

#endif
