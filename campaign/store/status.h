/* status.h: a whole campaign: the sum of its shards' states, and every finding on disk.
 * Reading takes no lock, so it works while the campaign runs. */
#ifndef LANESMITH_CAMPAIGN_STORE_STATUS_H
#define LANESMITH_CAMPAIGN_STORE_STATUS_H
#include "campaign/store/shard.h"

typedef struct CampaignStatus {
    Stats stats;          /* its arena holds the lists below too */
    uint32_t shards;      /* that have started */
    double seconds;       /* of the one that has run longest */
    StringList uncounted; /* ids of the findings that no state lists; each is given one hit */
    /* Of those, the ones whose shard has no state. The others are from a job that has not ended. */
    uint32_t stateless;
    StringList damaged; /* what is wrong with each file that had to be left out */
} CampaignStatus;

/* A damaged state or finding is no failure, so that it hides nothing else. The caller frees the
 * stats, even after a failure. */
bool campaign_read_status(const char *folder, CampaignStatus *status, Error *err);

#endif
