/* hearing.h: one claim before the judge: with its own launch, with inferred ones, and mutated. */
#ifndef LANESMITH_CAMPAIGN_AUDIT_HEARING_H
#define LANESMITH_CAMPAIGN_AUDIT_HEARING_H
#include "campaign/audit/ledger.h"
#include "campaign/run/job.h"

/* Sets the claim's ruling and reason. A divergence is filed as a pending finding, and the claim
 * counts as one kernel in the stats unless it is malformed. */
bool hearing_hold(const Workbench *bench, Judge *judge, Arena *arena, uint32_t mutants,
                  Claim *claim, Stats *stats, Error *err);

#endif
