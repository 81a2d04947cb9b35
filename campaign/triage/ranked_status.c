#include "campaign/triage/ranked_status.h"

#include "campaign/triage/known.h"
#include "campaign/view/summary.h"

bool ranked_status_read(const char *folder, CampaignStatus *status, Error *err) {
    bool ok = campaign_read_status(folder, status, err);
    known_mark_disputed(&status->stats);
    rank_findings(&status->stats);
    return ok;
}
