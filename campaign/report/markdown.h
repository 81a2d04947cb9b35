/* markdown.h: a bug, written up for the compiler's maintainers. */
#ifndef LANESMITH_CAMPAIGN_REPORT_MARKDOWN_H
#define LANESMITH_CAMPAIGN_REPORT_MARKDOWN_H
#include "campaign/report/reproducer.h"
#include "reducer/localize/bisect/localize.h"

Bytes markdown_report(const Bug *bug, Arena *arena, const Localization *localization,
                      const Reproducer *reproducer);

#endif
