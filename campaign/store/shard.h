/* shard.h: one shard's state.json: which kernels it has done, and their tally.
 * A batch is committed by renaming a new state over the old, so a kill at any
 * moment loses only batches in flight, which a resumed campaign does again. */
#ifndef LANESMITH_CAMPAIGN_STORE_SHARD_H
#define LANESMITH_CAMPAIGN_STORE_SHARD_H
#include "campaign/store/plan.h"
#include "campaign/store/ranges.h"
#include "campaign/store/tally.h"

typedef struct Shard {
    Arena arena;
    const char *folder;
    int lock;
    uint32_t target_count;
    RangeSet *done; /* for each target: positions in its stream */
    double seconds; /* that campaigns have run on it */
    Tally tally;
} Shard;

/* Locks the shard against other campaigns, and reads its state if it has one. */
bool shard_open(Shard *shard, const char *campaign_folder, const char *name, uint32_t target_count,
                Error *err);
/* Only reads it; one that has no state is empty. Close a shard even after a failure. */
bool shard_read(Shard *shard, const char *campaign_folder, const char *name, Error *err);
/* Writes the state as it is in memory. */
bool shard_commit(const Shard *shard, Error *err);
void shard_close(Shard *shard);

/* A whole campaign, as far as it is committed. */
typedef struct CampaignStatus {
    Tally tally;
    uint32_t shards; /* that have started */
    double seconds;  /* of the one that has run longest */
} CampaignStatus;

bool campaign_list_shards(Arena *arena, const char *folder, StringList *names, Error *err);
/* Takes no lock, so it works while the campaign runs. The caller frees the tally. */
bool campaign_read_status(const char *folder, CampaignStatus *status, Error *err);

#endif
