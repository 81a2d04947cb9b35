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

typedef struct Manifest {
    const char *id; /* random, in hexadecimal: tells its shards from those merged in */
    uint64_t seed;
    uint32_t shard_count;
    StringList targets; /* without their @DIR; none until it is first fuzzed */
    Focus focus;
} Manifest;

bool is_campaign_folder(Arena *arena, const char *path);
/* Every command enters a campaign through this. It reads the manifest, once it has made sure that
 * the folder holds no link or special file, so that no path below it leads elsewhere. */
bool manifest_read(Arena *arena, const char *folder, Manifest *manifest, Error *err);
/* Only for a folder within a campaign whose manifest has been read. */
bool manifest_read_unchecked(Arena *arena, const char *folder, Manifest *manifest, Error *err);
/* A manifest that is there already stays. */
bool manifest_write(Arena *arena, const char *folder, const Manifest *manifest, Error *err);
/* A folder that is new or empty gets `manifest` first. One that holds other things is refused. */
bool manifest_read_or_create(Arena *arena, const char *folder, const Manifest *manifest,
                             Manifest *stored, Error *err);
/* Reads the manifest of the campaign in `folder`, whatever its settings. A new campaign gets one
 * without targets, which leaves all settings to the first manifest_establish. */
bool manifest_join(Arena *arena, const char *folder, Manifest *manifest, Error *err);
/* Starts a campaign in `folder`, or checks that the one there has this manifest.
 * Unless `seed_given`, the stored seed replaces the manifest's. */
bool manifest_establish(Arena *arena, const char *folder, Manifest *manifest, bool seed_given,
                        Error *err);
/* Refuses a file of the campaign's that has no format, or a later one than ours. */
bool check_format(const json_t *contents, const char *path, Error *err);

typedef struct Stream {
    uint32_t shard, target;
} Stream;

/* The number of the kernel at each position. */
Progression manifest_stream_numbers(const Manifest *manifest, Stream stream);
/* The generator's seed for a campaign's kernel, by its number or by its place in a stream. */
uint64_t campaign_kernel_seed(uint64_t campaign_seed, uint64_t number);
uint64_t manifest_kernel_seed(const Manifest *manifest, Stream stream, uint64_t position);
/* How many of the campaign's first `kernels` fall to the stream. */
uint64_t manifest_stream_length(const Manifest *manifest, Stream stream, uint64_t kernels);

#endif
