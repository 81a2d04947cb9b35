/* plan.h: campaign.json, which fixes for good which kernels a campaign consists of.
 * Kernels are numbered from 0 and dealt out in turn, to targets and then to shards.
 * What one shard does for one target is a stream, and a kernel has a position in it. */
#ifndef LANESMITH_CAMPAIGN_STORE_PLAN_H
#define LANESMITH_CAMPAIGN_STORE_PLAN_H
#include "core/base/error.h"
#include "core/base/json.h"
#include "generator/focus.h"

enum { CAMPAIGN_FORMAT = 1 };

typedef struct Plan {
    const char *id; /* random, in hexadecimal: tells its shards from those merged in */
    uint64_t seed;
    uint32_t shard_count;
    StringList targets; /* without their @DIR */
    Focus focus;
} Plan;

bool is_campaign_folder(Arena *arena, const char *path);
bool plan_read(Arena *arena, const char *folder, Plan *plan, Error *err);
/* Refuses a folder that holds other things. */
bool plan_write_if_absent(Arena *arena, const char *folder, const Plan *plan, Error *err);
/* Starts a campaign in `folder`, or checks that the one there has this plan.
 * Unless `seed_given`, the stored seed replaces the plan's. */
bool plan_establish(Arena *arena, const char *folder, Plan *plan, bool seed_given, Error *err);
/* Refuses a file of the campaign's that has no format, or a later one than ours. */
bool check_format(const json_t *contents, const char *path, Error *err);

typedef struct Stream {
    uint32_t shard, target;
} Stream;

/* The generator's seed for a campaign's kernel, by its number or by its place in a stream. */
uint64_t campaign_kernel_seed(uint64_t campaign_seed, uint64_t number);
uint64_t plan_kernel_seed(const Plan *plan, Stream stream, uint64_t position);
/* How many of the campaign's first `kernels` fall to the stream. */
uint64_t plan_stream_length(const Plan *plan, Stream stream, uint64_t kernels);

#endif
