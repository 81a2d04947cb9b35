/* ranked_status.h: a campaign's status as users see it. */
#ifndef LANESMITH_CAMPAIGN_TRIAGE_RANKED_STATUS_H
#define LANESMITH_CAMPAIGN_TRIAGE_RANKED_STATUS_H
#include "campaign/store/status.h"

/* As campaign_read_status, but each finding has the dispute that crashes/ gives it today, and the
 * findings are in the order of rank_findings. */
bool ranked_status_read(const char *folder, CampaignStatus *status, Error *err);

#endif
