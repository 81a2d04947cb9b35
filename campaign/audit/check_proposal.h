/* check_proposal.h: judge one proposed kernel: with its own launch, with inferred launches, and,
 * if it still agrees, with a few mutants of it. */
#ifndef LANESMITH_CAMPAIGN_AUDIT_CHECK_PROPOSAL_H
#define LANESMITH_CAMPAIGN_AUDIT_CHECK_PROPOSAL_H
#include "campaign/audit/call_log.h"
#include "campaign/context/worker_context.h"

/* Sets the proposal's status and reason. A divergence is recorded as a pending finding. The
 * proposal counts as one kernel in `stats`, unless it is malformed. */
bool check_proposal(const WorkerContext *ctx, Judge *judge, Arena *arena, uint32_t mutants,
                    Proposal *proposal, Stats *stats, Error *err);

#endif
