/* status.h: a campaign's summary, which `status` prints and `fuzz` ends with. */
#ifndef LANESMITH_CLI_STATUS_H
#define LANESMITH_CLI_STATUS_H
#include "campaign/store/stats.h"

/* `total` may be NULL. */
bool print_campaign_status(const char *folder, bool json, uint32_t most_findings, Series *total,
                           Error *err);

#endif
