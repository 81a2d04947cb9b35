#include "campaign/store/overlap.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include <xxhash.h>

#define SPLIT_REASON "merged from campaigns that overlap in part, whose counts cannot be split"

typedef struct KernelSet {
    const RangeSet *positions;
    Progression numbers;
} KernelSet;

/* One shard's part of one series. */
typedef struct Share {
    const Series *series;
    uint32_t shard;
    const char *group;    /* within one, a kernel's number always means the same kernel */
    LIST(KernelSet) sets; /* they hold its kernels, and those of the target's other series */
    uint64_t repeated;    /* how many of its kernels other shares count */
} Share;

typedef LIST(Share) ShareList;

static uint64_t hash_in_any_order(const StringList *names) {
    uint64_t sum = 0;
    LIST_EACH(name, names) {
        sum += XXH3_64bits(*name, strlen(*name));
    }
    return sum;
}

/* An audit's kernels do not come from the seed, and a merged shard may have no manifest on record.
 */
static bool find_index_in_manifest(const StoredShard *stored, uint32_t *index) {
    uint64_t number;
    if (!stored->manifest.id || !string_to_u64(strchr(stored->origin, '-') + 1, &number) ||
        number >= stored->manifest.shard_count ||
        stored->shard.target_count != stored->manifest.targets.count)
        return false;
    *index = (uint32_t)number;
    return true;
}

/* Returns its group. Without a manifest, a shard can overlap only its own copies. */
static const char *place_share(Arena *arena, const StoredShard *stored, Share *share) {
    const Manifest *manifest = &stored->manifest;
    const Series *series = share->series;
    Stream stream = {0};
    bool has_manifest = find_index_in_manifest(stored, &stream.shard);
    for (; stream.target < stored->shard.target_count; stream.target++) {
        KernelSet set = {&stored->shard.done[stream.target],
                         has_manifest ? manifest_stream_numbers(manifest, stream)
                                      : (Progression){stream.target, stored->shard.target_count}};
        if (!has_manifest || string_equal(manifest->targets.items[stream.target], series->target))
            LIST_PUSH(arena, &share->sets, set);
    }
    const char *source =
        has_manifest ? arena_printf(arena, "%" PRIu64 " %" PRIx64 " %" PRIx64, manifest->seed,
                                    hash_in_any_order(&manifest->focus.only),
                                    hash_in_any_order(&manifest->focus.disable))
                     : stored->origin;
    return arena_printf(arena, "%s\n%s\n%s\n%s\n%d", source, series->target, series->compiler,
                        series->runner, series->is_second_opinion);
}

static bool is_all_repeated(const Share *share) {
    return share->repeated == share->series->kernels;
}

static uint64_t count_common(const Share *a, const Share *b) {
    uint64_t common = 0;
    LIST_EACH(own, &a->sets) {
        LIST_EACH(other, &b->sets) {
            common +=
                ranges_count_common(own->positions, own->numbers, other->positions, other->numbers);
        }
    }
    return MIN_OF(common, b->series->kernels);
}

/* In the group's shares from `first` on. Where it cannot be exact, it errs upwards. */
static uint64_t count_repeated(const Share *share, const ShareList *group, uint32_t first) {
    uint64_t repeated = 0;
    for (uint32_t i = first; i < group->count; i++)
        if (&group->items[i] != share && !is_all_repeated(&group->items[i]))
            repeated += count_common(share, &group->items[i]);
    return MIN_OF(repeated, share->series->kernels);
}

static int in_order_met(const void *left, const void *right) {
    const Share *a = left, *b = right;
    if (a->shard != b->shard)
        return a->shard < b->shard ? -1 : 1;
    return (a->series > b->series) - (a->series < b->series);
}

static int by_group_then_size(const void *left, const void *right) {
    const Share *a = left, *b = right;
    int order = strcmp(a->group, b->group);
    if (!order && a->series->kernels != b->series->kernels)
        return a->series->kernels < b->series->kernels ? -1 : 1;
    return order ? order : in_order_met(a, b);
}

/* A share that the others cover can be left out whole, which keeps every count exact. */
static void find_repeats_in(const ShareList *group) {
    LIST_EACH(share, group) {
        if (count_repeated(share, group, 0) == share->series->kernels)
            share->repeated = share->series->kernels;
    }
    for (uint32_t i = 0; i < group->count; i++)
        if (!is_all_repeated(&group->items[i]))
            group->items[i].repeated = count_repeated(&group->items[i], group, i + 1);
}

static void find_repeats(const ShareList *shares) {
    qsort(shares->items, shares->count, sizeof(Share), by_group_then_size);
    for (uint32_t start = 0, end = 0; start < shares->count; start = end) {
        while (end < shares->count &&
               string_equal(shares->items[end].group, shares->items[start].group))
            end++;
        find_repeats_in(&(ShareList){shares->items + start, end - start});
    }
    qsort(shares->items, shares->count, sizeof(Share), in_order_met);
}

/* No record says which kernel had which verdict, so only those that must be new are counted. */
static void add_share(Stats *sum, const Share *share) {
    Series rest = *share->series;
    rest.kernels -= share->repeated;
    if (share->repeated) {
        uint64_t unknown = rest.kernels;
        rest.instructions = rest.instructions / share->series->kernels * rest.kernels;
        for (Verdict verdict = 0; verdict < VERDICT_COUNT; verdict++) {
            rest.verdicts[verdict] -= MIN_OF(rest.verdicts[verdict], share->repeated);
            unknown -= MIN_OF(unknown, rest.verdicts[verdict]);
        }
        rest.verdicts[VERDICT_UNSUPPORTED] += unknown;
        if (unknown)
            stats_add_undecided(
                sum, &(Undecided){rest.target, SPLIT_REASON, VERDICT_UNSUPPORTED, unknown});
    }
    stats_add_series(sum, &rest);
}

void overlap_add_shards(Stats *sum, const StoredShardList *shards) {
    Arena scratch = {0};
    ShareList shares = {0};
    for (uint32_t i = 0; i < shards->count; i++) {
        LIST_EACH(series, &shards->items[i].shard.stats.series) {
            Share share = {series, i};
            share.group = place_share(&scratch, &shards->items[i], &share);
            LIST_PUSH(&scratch, &shares, share);
        }
    }
    if (shares.count)
        find_repeats(&shares);
    bool *repeats = ARENA_ARRAY(&scratch, bool, shards->count);
    LIST_EACH(share, &shares) {
        add_share(sum, share);
        repeats[share->shard] |= share->repeated > 0;
    }
    for (uint32_t i = 0; i < shards->count; i++)
        if (!repeats[i])
            stats_add_results(sum, &shards->items[i].shard.stats);
    for (uint32_t i = 0; i < shards->count; i++)
        if (repeats[i])
            stats_add_repeats(sum, &shards->items[i].shard.stats);
    arena_free(&scratch);
}
