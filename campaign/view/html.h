/* html.h: a campaign as one self-contained page, with no script and nothing to fetch.
 * Everything that came from a kernel, a compiler or the folder is escaped. */
#ifndef LANESMITH_CAMPAIGN_VIEW_HTML_H
#define LANESMITH_CAMPAIGN_VIEW_HTML_H
#include "campaign/store/status.h"
#include "core/base/text.h"

/* The findings must be ranked already. */
void html_report(const CampaignStatus *status, const char *folder, Text *out);

#endif
