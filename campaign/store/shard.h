/* shard.h: a shard is the part of a campaign that one supervisor runs, in the folder shards/NAME.
 * Its state.json says which kernels are done, and holds their stats. A job is committed by renaming
 * a new state over the old, so a kill loses only running jobs, which a resumed campaign does again.
 */
#ifndef LANESMITH_CAMPAIGN_STORE_SHARD_H
#define LANESMITH_CAMPAIGN_STORE_SHARD_H
#include "campaign/store/manifest.h"
#include "campaign/store/stats.h"

typedef struct Shard {
    Arena arena;
    const char *folder;
    int lock;
    uint32_t target_count;
    RangeSet *done; /* for each target: positions in its stream */
    double seconds; /* that campaigns have run on it */
    Stats stats;
    bool is_damaged; /* after a failure: its state is unreadable, rather than refused */
} Shard;

/* Locks the shard against other campaigns, and reads its state if it has one. */
bool shard_open(Shard *shard, const char *campaign_folder, const char *name, uint32_t target_count,
                Error *err);
/* Only reads it; one that has no state is empty. Close a shard even after a failure. */
bool shard_read(Shard *shard, const char *campaign_folder, const char *name, Error *err);
/* Writes the state as it is in memory. */
bool shard_commit(const Shard *shard, Error *err);
void shard_close(Shard *shard);

/* A campaign's own shard is named "I". One that was merged in is "ID-I", and a further copy of a
 * shard, which has gone its own way, is "ID-I-N". */
typedef struct StoredShard {
    Shard shard;
    const char *origin; /* "ID-I", for all three */
    bool is_merged;
    Manifest manifest; /* of the campaign that ran it; its id is NULL if that is not on record */
} StoredShard;

typedef LIST(StoredShard) StoredShardList;

/* All that have a state, sorted by origin and then by running time. One that is damaged is left
 * out, and `damaged` gets the error. Close them even after a failure. */
bool shards_read(Arena *arena, const char *campaign_folder, const Manifest *manifest,
                 StoredShardList *shards, StringList *damaged, Error *err);
void shards_close(const StoredShardList *shards);
/* The ids of the findings on disk, except those that these shards are about to remove. */
bool shards_list_findings(Arena *arena, const char *campaign_folder, const StoredShardList *shards,
                          StringList *ids, Error *err);

#endif
