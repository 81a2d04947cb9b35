/* guided.h: a fuzzing job for --guided, which mutates the kernels that gave new machine code.
 *
 * libFuzzer offers one parent at a time, and expects its mutant in return. But compiling is cheap
 * only in batches. So parents are queued until they fill a batch, whose mutants are then made and
 * judged together. Each call meanwhile returns a mutant of the batch before, as a corpus entry that
 * lists its coverage. libFuzzer keeps the entries that set a new counter. */
#ifndef LANESMITH_CAMPAIGN_STEER_GUIDED_H
#define LANESMITH_CAMPAIGN_STEER_GUIDED_H
#include "campaign/context/worker_context.h"
#include "campaign/steer/avoid.h"

/* Runs the job in hand in a child process. If a signal ends the child, it ends this process too.
 * It leaves `stats->cpu.total` to the caller, whose CPU time includes the child's. */
bool guided_run(const WorkerContext *ctx, const Avoidance *avoidance, Stats *stats, Error *err);

#endif
