#include "campaign/triage/ranked_status.h"

#include "campaign/store/finding.h"
#include "campaign/store/hit_files.h"
#include "campaign/view/rank.h"

bool ranked_status_read(const char *folder, CampaignStatus *status, Error *err) {
    bool ok = campaign_read_status(folder, status, err);
    Arena *arena = &status->stats.arena;
    LIST_EACH(finding, &status->stats.findings) {
        finding->files = hit_files_read(arena, finding_folder(arena, folder, finding->id));
    }
    rank_findings(&status->stats);
    return ok;
}
