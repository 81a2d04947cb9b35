/* overlap.h: add up shards that may have judged the same kernels: copies of one shard, and
 * campaigns with one seed. A kernel counts once for each target, compiler and runner, and the sum
 * does not depend on the order of the shards. The cost is quadratic in the shards that share a
 * seed. */
#ifndef LANESMITH_CAMPAIGN_STORE_OVERLAP_H
#define LANESMITH_CAMPAIGN_STORE_OVERLAP_H
#include "campaign/store/shard.h"

/* Adds their series, findings and reasons. They must be sorted by shards_read. */
void overlap_add_shards(Stats *sum, const StoredShardList *shards);

#endif
