/* html_finding.h: one finding's part of a campaign's page. */
#ifndef LANESMITH_CAMPAIGN_VIEW_HTML_FINDING_H
#define LANESMITH_CAMPAIGN_VIEW_HTML_FINDING_H
#include "campaign/store/stats.h"

/* Appends the contents of a <details>. `folder` is the campaign's. A finding whose files are gone
 * still gets its place, with the reason. */
void html_finding(const FindingSummary *finding, const char *folder, Text *out);

#endif
