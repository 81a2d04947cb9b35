/* summary.h: a campaign's results, for people and for scripts. */
#ifndef LANESMITH_CAMPAIGN_VIEW_SUMMARY_H
#define LANESMITH_CAMPAIGN_VIEW_SUMMARY_H
#include "campaign/store/status.h"
#include "core/base/text.h"

/* The findings must be ranked already. `folder` is the campaign's, as the user named it. */
void summary_print(const CampaignStatus *status, const char *folder, uint32_t most_findings,
                   FILE *stream);
json_t *summary_json(const CampaignStatus *status);

/* Sentences on what the counters leave out. */
StringList summary_warnings(Arena *arena, const CampaignStatus *status);
/* One indented line. */
void series_print(const Series *series, Text *out);
/* "45s", "2m05s" or "8h03m". */
const char *duration_text(Arena *arena, double seconds);

#endif
