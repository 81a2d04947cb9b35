/* suppressions.h: the suppressions are the patterns of known causes, which a shard keeps out of its
 * kernels for one compiler and target. They are files in the shard's avoid/ folder. Triage updates
 * them, and each job reads the latest as it starts. Every version is kept, with a log of the jobs
 * that used it, in which its id is the member "chart". */
#ifndef LANESMITH_CAMPAIGN_STEER_SUPPRESSIONS_H
#define LANESMITH_CAMPAIGN_STEER_SUPPRESSIONS_H
#include "campaign/context/worker_context.h"
#include "campaign/steer/avoid.h"

/* From the causes that are known now. The first time, that means judging all of crashes/. */
bool suppressions_update(const WorkerContext *ctx, Judge *judge, Error *err);
/* Updates them only if there are none yet. */
bool suppressions_ensure(const WorkerContext *ctx, Judge *judge, Error *err);
/* The latest, which may be none. It logs that the job in hand uses them. */
bool suppressions_read(const WorkerContext *ctx, const Judge *judge, Arena *arena,
                       Avoidance *avoidance, Error *err);

#endif
