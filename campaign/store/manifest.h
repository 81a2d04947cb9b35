/* manifest.h: campaign.json, which fixes for good which kernels a campaign consists of.
 * Kernels are numbered from 0 and dealt out in turn, to targets and then to shards.
 * What one shard does for one target is a stream, and a kernel has a position in it. */
#ifndef LANESMITH_CAMPAIGN_STORE_MANIFEST_H
#define LANESMITH_CAMPAIGN_STORE_MANIFEST_H
#include "campaign/store/ranges.h"
#include "core/base/error.h"
#include "core/base/json.h"
#include "generator/focus.h"

enum { CAMPAIGN_FORMAT = 1, CAMPAIGN_MAX_FILE_BYTES = 1 << 28 };

typedef struct Plan {
    const char *id; /* random, in hexadecimal: tells its shards from those merged in */
    uint64_t seed;
    uint32_t shard_count;
    StringList targets; /* without their @DIR */
    Focus focus;
} Plan;

bool is_campaign_folder(Arena *arena, const char *path);
/* Every command enters a campaign through this. It reads the plan, once it has made sure that the
 * folder holds no link or special file, so that no path below it leads elsewhere. */
bool plan_read(Arena *arena, const char *folder, Plan *plan, Error *err);
/* Only for a folder within a campaign whose plan has been read. */
bool plan_read_unchecked(Arena *arena, const char *folder, Plan *plan, Error *err);
/* A plan that is there already stays. */
bool plan_write(Arena *arena, const char *folder, const Plan *plan, Error *err);
/* A folder that is new or empty gets `plan` first. One that holds other things is refused. */
bool plan_read_or_create(Arena *arena, const char *folder, const Plan *plan, Plan *stored,
                         Error *err);
/* Starts a campaign in `folder`, or checks that the one there has this plan.
 * Unless `seed_given`, the stored seed replaces the plan's. */
bool plan_establish(Arena *arena, const char *folder, Plan *plan, bool seed_given, Error *err);
/* Refuses a file of the campaign's that has no format, or a later one than ours. */
bool check_format(const json_t *contents, const char *path, Error *err);

typedef struct Stream {
    uint32_t shard, target;
} Stream;

/* The number of the kernel at each position. */
Progression plan_stream_numbers(const Plan *plan, Stream stream);
/* The generator's seed for a campaign's kernel, by its number or by its place in a stream. */
uint64_t campaign_kernel_seed(uint64_t campaign_seed, uint64_t number);
uint64_t plan_kernel_seed(const Plan *plan, Stream stream, uint64_t position);
/* How many of the campaign's first `kernels` fall to the stream. */
uint64_t plan_stream_length(const Plan *plan, Stream stream, uint64_t kernels);

#endif
