/* campaign.h: run one shard of a campaign, from where it last stopped.
 * The calling process becomes the supervisor. It hands jobs to worker processes, and it alone
 * commits their stats. It ends at a limit, on a requested stop, or when job after job fails. */
#ifndef LANESMITH_CAMPAIGN_RUN_CAMPAIGN_H
#define LANESMITH_CAMPAIGN_RUN_CAMPAIGN_H
#include "campaign/context/options.h"
#include "campaign/store/shard.h"

/* Shows its progress on standard error. Whatever the result, all that was committed stays. */
bool campaign_run(const CampaignOptions *options, Error *err);
/* The same with no fuzzing: it only triages the pending findings of a shard that is open. */
bool campaign_triage(const CampaignOptions *options, Shard *shard, Error *err);

#endif
