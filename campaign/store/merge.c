#include "campaign/store/merge.h"

#include <stdlib.h>
#include <string.h>

#include "campaign/store/builds.h"
#include "campaign/store/finding.h"
#include "campaign/store/merge_finding.h"
#include "campaign/store/triaged.h"
#include "core/base/file.h"

typedef struct Campaign {
    const char *folder;
    Manifest manifest;
    StoredShardList shards;
    double seconds; /* of all its shards */
} Campaign;

typedef struct Merge {
    Arena *arena;
    LIST(Campaign) sources;
    Campaign into;
    TriagedLog triaged; /* in any of them */
} Merge;

static bool read_shards(Merge *merge, Campaign *campaign, StringList *damaged, Error *err) {
    bool ok = shards_read(merge->arena, campaign->folder, &campaign->manifest, &campaign->shards,
                          damaged, err) &&
              triaged_read(&merge->triaged, campaign->folder, err);
    LIST_EACH(stored, &campaign->shards) {
        ok = ok && triaged_read(&merge->triaged, stored->shard.folder, err);
        campaign->seconds += stored->shard.seconds;
    }
    return ok;
}

/* `new_ids` has NULL for one that was left behind, having been triaged. */
static void rename_findings(Arena *arena, Stats *stats, const Map *places, const char **new_ids) {
    for (uint32_t i = stats->findings.count; i-- > 0;) {
        FindingSummary *finding = &stats->findings.items[i];
        uint32_t at;
        if (!map_find(places, finding->id, strlen(finding->id), &at))
            continue;
        if (!new_ids[at]) {
            LIST_REMOVE(&stats->findings, i);
            continue;
        }
        finding->id = new_ids[at];
        finding->kernel = finding_relative_path(arena, finding->id, path_name(finding->kernel));
    }
    stats_index_findings(stats);
}

/* Every folder is taken, whether or not a state lists it. */
static bool merge_findings(Merge *merge, const Campaign *source, Error *err) {
    Arena *arena = merge->arena;
    const char *into = merge->into.folder;
    StringList ids = {0};
    Map places = {0};
    bool ok = shards_list_findings(arena, source->folder, &source->shards, &ids, err);
    const char **new_ids = ARENA_ARRAY(arena, const char *, ids.count);
    for (uint32_t i = 0; ok && i < ids.count; i++) {
        const char *id = ids.items[i];
        map_put(arena, &places, id, strlen(id), i);
        ok = triaged_has(&merge->triaged, source->folder, id) ||
             (new_ids[i] = merge_finding(arena, source->folder, into, id, err));
    }
    LIST_EACH(stored, &source->shards) {
        rename_findings(arena, &stored->shard.stats, &places, new_ids);
    }
    return ok;
}

static bool copy_folder(const Merge *merge, const Campaign *source, const char *name, Error *err) {
    const char *from = path_join(merge->arena, source->folder, name), *into = merge->into.folder;
    return !folder_exists(from) ||
           folder_copy_missing(from, path_join(merge->arena, into, name), into, err);
}

/* A copy of a campaign must give its builds the same names when it is resumed. */
static bool merge_folders(Merge *merge, const Campaign *source, Error *err) {
    return merge_findings(merge, source, err) &&
           copy_folder(merge, source, DISMISSED_FOLDER, err) &&
           copy_folder(merge, source, KEPT_FOLDER, err) &&
           (!string_equal(source->manifest.id, merge->into.manifest.id) ||
            copy_folder(merge, source, BUILDS_FOLDER, err));
}

/* Whether it had any pending finding that one of the campaigns has triaged. */
static bool drop_triaged(const Merge *merge, Stats *stats) {
    uint32_t before = stats->findings.count;
    for (uint32_t i = before; i-- > 0;) {
        const FindingSummary *finding = &stats->findings.items[i];
        if (finding->is_pending &&
            (!folder_exists(finding_folder(merge->arena, merge->into.folder, finding->id)) ||
             triaged_has(&merge->triaged, merge->into.folder, finding->id)))
            stats_drop_finding(stats, finding->id);
    }
    return stats->findings.count < before;
}

/* Looking before locking leaves a running campaign alone when there is nothing new for it. */
static bool clear_triaged(Merge *merge, Error *err) {
    const Campaign *into = &merge->into;
    bool ok = triaged_write(&merge->triaged, into->folder, err);
    LIST_EACH(stored, &into->shards) {
        Shard locked;
        if (!ok || !drop_triaged(merge, &stored->shard.stats))
            continue;
        ok = shard_open(&locked, into->folder, path_name(stored->shard.folder),
                        stored->shard.target_count, err) &&
             (!drop_triaged(merge, &locked.stats) || shard_commit(&locked, err));
        shard_close(&locked);
    }
    StringList ids = {0};
    ok = ok && shards_list_findings(merge->arena, into->folder, &into->shards, &ids, err);
    LIST_EACH(id, &ids) {
        ok = ok && (!triaged_has(&merge->triaged, into->folder, *id) ||
                    triaged_remove(into->folder, *id, into->folder, err));
    }
    return ok;
}

static bool includes(const Shard *shard, const Shard *other) {
    if (other->target_count && shard->target_count != other->target_count)
        return false;
    for (uint32_t i = 0; i < other->target_count; i++)
        if (!ranges_include(&shard->done[i], &other->done[i]))
            return false;
    return stats_includes(&shard->stats, &other->stats);
}

static bool is_ahead(const Shard *shard, const Shard *other) {
    return includes(shard, other) &&
           (!other->target_count || shard->seconds > other->seconds || !includes(other, shard));
}

static bool adopt(const Merge *merge, const Shard *source, const char *name, Error *err) {
    Shard locked, adopted = *source;
    bool ok = shard_open(&locked, merge->into.folder, name, source->target_count, err) &&
              (includes(source, &locked) ||
               FAIL(err, "%s changed during the merge; merge again", locked.folder));
    adopted.folder = locked.folder;
    adopted.stats.resolved.count = 0;
    ok = ok && shard_commit(&adopted, err);
    shard_close(&locked);
    return ok;
}

static const char *name_of_copy(const Merge *merge, const char *origin, uint32_t copy) {
    const char *own = arena_printf(merge->arena, "%s-", merge->into.manifest.id);
    if (copy > 1)
        return arena_printf(merge->arena, "%s-%u", origin, copy);
    return string_starts_with(origin, own) ? origin + strlen(own) : origin;
}

/* It takes the first name whose state it includes, unless one on the way includes it. */
static bool merge_shard(Merge *merge, StoredShard *source, Error *err) {
    drop_triaged(merge, &source->shard.stats);
    bool ok = true, is_placed = false;
    for (uint32_t copy = 1; ok && !is_placed; copy++) {
        const char *name = name_of_copy(merge, source->origin, copy);
        Shard seen;
        ok = shard_read(&seen, merge->into.folder, name, err);
        bool replaces = ok && is_ahead(&source->shard, &seen);
        is_placed = replaces || (ok && includes(&seen, &source->shard));
        ok = ok && (!replaces || adopt(merge, &source->shard, name, err));
        if (ok && is_placed && source->manifest.id && strchr(name, '-'))
            ok = manifest_write(merge->arena, seen.folder, &source->manifest, err);
        shard_close(&seen);
    }
    return ok;
}

/* The first to come gets a name, and that must not depend on the order of the arguments. */
static int by_id_then_longest(const void *left, const void *right) {
    const Campaign *a = left, *b = right;
    int order = strcmp(a->manifest.id, b->manifest.id);
    return order ? order : (a->seconds < b->seconds) - (a->seconds > b->seconds);
}

/* States are read first and written last, so that none names a finding that is missing. */
static bool merge_all(Merge *merge, StringList *damaged, Error *err) {
    Campaign *into = &merge->into;
    bool ok = true;
    LIST_EACH(source, &merge->sources) {
        ok = ok && manifest_read(merge->arena, source->folder, &source->manifest, err) &&
             read_shards(merge, source, damaged, err);
    }
    ok = ok &&
         manifest_read_or_create(merge->arena, into->folder, &merge->sources.items->manifest,
                                 &into->manifest, err) &&
         read_shards(merge, into, &(StringList){0}, err);
    if (ok)
        qsort(merge->sources.items, merge->sources.count, sizeof(Campaign), by_id_then_longest);
    LIST_EACH(source, &merge->sources) {
        ok = ok && merge_folders(merge, source, err);
    }
    ok = ok && clear_triaged(merge, err);
    LIST_EACH(source, &merge->sources) {
        LIST_EACH(stored, &source->shards) {
            ok = ok && merge_shard(merge, stored, err);
        }
    }
    return ok;
}

bool campaign_merge(Arena *arena, const StringList *sources, const char *into, StringList *damaged,
                    Error *err) {
    Merge merge = {arena, .into.folder = into};
    LIST_EACH(folder, sources) {
        LIST_PUSH(arena, &merge.sources, (Campaign){*folder});
    }
    bool ok = merge_all(&merge, damaged, err);
    LIST_EACH(source, &merge.sources) {
        shards_close(&source->shards);
    }
    shards_close(&merge.into.shards);
    arena_free(&merge.triaged.arena);
    return ok;
}
