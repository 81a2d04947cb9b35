/* guided.h: a job whose kernels are bred from those that brought new machine code.
 * libFuzzer chooses parents one at a time, and compiling is only cheap in batches. So parents wait
 * until there is a batch of them, and each is answered with a child from the batch before. */
#ifndef LANESMITH_CAMPAIGN_STEER_GUIDED_H
#define LANESMITH_CAMPAIGN_STEER_GUIDED_H
#include "campaign/run/job.h"
#include "campaign/steer/avoid.h"

/* The job in hand, in a process of its own. If that is killed or crashes, so does this one.
 * Of the CPU time, the stats gets only the tools' and triage's. */
bool guided_run(const Workbench *bench, const Avoidance *avoidance, Stats *stats, Error *err);

#endif
