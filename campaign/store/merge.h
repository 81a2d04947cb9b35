/* merge.h: bring one campaign's shards and findings into another's folder.
 * A shard keeps the name of the campaign that it came from, and only a later state
 * replaces an earlier one, so merging twice, or in a circle, counts nothing twice. */
#ifndef LANESMITH_CAMPAIGN_STORE_MERGE_H
#define LANESMITH_CAMPAIGN_STORE_MERGE_H
#include "core/base/error.h"

/* A new `into` becomes a copy of `from`, which can be resumed like it. `from` is only read. */
bool campaign_merge(const char *from, const char *into, Error *err);

#endif
