/* docket.h: the audit's shard of a campaign, whose kernels are claims, by their numbers.
 * Hearings and triage run in child processes, so that no kernel of a model's can end the audit. */
#ifndef LANESMITH_CAMPAIGN_AUDIT_DOCKET_H
#define LANESMITH_CAMPAIGN_AUDIT_DOCKET_H
#include "campaign/audit/ledger.h"
#include "campaign/run/roster.h"
#include "campaign/store/shard.h"

typedef struct Docket {
    const CampaignOptions *options; /* with one target */
    uint32_t mutants;
    Shard shard;
    Roster roster;
    double clock_at_commit;
} Docket;

/* Locks the shard. Close the docket even on failure. */
bool docket_open(Arena *arena, const CampaignOptions *options, uint32_t mutants, Docket *docket,
                 Error *err);
/* Only the running time can be unsaved. */
bool docket_save(Docket *docket, Error *err);
void docket_close(Docket *docket);

/* Rules on those of the call's claims that the shard has not counted yet. */
bool docket_hear(Docket *docket, const Ledger *ledger, Call *call, Error *err);
/* Reduces the pending findings and files them under their causes. */
bool docket_triage(Docket *docket, Error *err);

#endif
