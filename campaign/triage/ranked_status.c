#include "campaign/triage/ranked_status.h"

#include "campaign/view/rank.h"

bool ranked_status_read(const char *folder, CampaignStatus *status, Error *err) {
    bool ok = campaign_read_status(folder, status, err);
    rank_findings(&status->stats);
    return ok;
}
