#include "campaign/store/status.h"

#include "campaign/store/finding.h"
#include "campaign/store/overlap.h"
#include "core/base/file.h"

/* Copies of one shard share their past, so only the longest counts towards the time spent. */
static void add_times(CampaignStatus *status, const StoredShardList *shards) {
    LIST_EACH(stored, shards) {
        const Shard *shard = &stored->shard;
        status->seconds = MAX_OF(status->seconds, shard->seconds);
        if (stored + 1 < shards->items + shards->count &&
            string_equal(stored->origin, stored[1].origin))
            continue;
        status->shards++;
        stats_add_costs(&status->stats, &shard->stats);
    }
}

/* A shard of the campaign's own may have met the same kernel as a merged one, and triaged it. */
static void drop_triaged_here(Arena *arena, const char *folder, StoredShard *stored) {
    Stats *stats = &stored->shard.stats;
    for (uint32_t i = stats->findings.count; stored->is_merged && i-- > 0;) {
        const FindingSummary *finding = &stats->findings.items[i];
        if (finding->is_pending && !folder_exists(finding_folder(arena, folder, finding->id)))
            stats_drop_finding(stats, finding->id);
    }
}

static bool has_state(const StoredShardList *shards, const char *name) {
    LIST_EACH(stored, shards) {
        if (string_equal(path_name(stored->shard.folder), name ? name : "0"))
            return true;
    }
    return false;
}

static void add_uncounted(CampaignStatus *status, const StoredShardList *shards, const char *folder,
                          const char *id) {
    Arena scratch = {0}, *kept = &status->stats.arena;
    const char *path = finding_folder(&scratch, folder, id);
    StoredFinding stored;
    Error problem;
    if (finding_read(&scratch, path, &stored, &problem)) {
        FindingSummary summary = finding_summary(&scratch, id, &stored);
        stats_add_finding(&status->stats, &summary);
        LIST_PUSH(kept, &status->uncounted, arena_string(kept, id));
        status->stateless += !has_state(shards, stored.shard);
    } else if (is_finding_folder(&scratch, path)) {
        LIST_PUSH(kept, &status->damaged, arena_string(kept, problem.message));
    }
    arena_free(&scratch);
}

bool campaign_read_status(const char *folder, CampaignStatus *status, Error *err) {
    Arena scratch = {0};
    *status = (CampaignStatus){0};
    Manifest manifest;
    StringList ids = {0};
    StoredShardList shards = {0};
    bool ok =
        manifest_read(&scratch, folder, &manifest, err) &&
        shards_read(&status->stats.arena, folder, &manifest, &shards, &status->damaged, err) &&
        shards_list_findings(&scratch, folder, &shards, &ids, err);
    if (ok) {
        LIST_EACH(stored, &shards) {
            drop_triaged_here(&scratch, folder, stored);
        }
        add_times(status, &shards);
        overlap_add_shards(&status->stats, &shards);
        LIST_EACH(id, &ids) {
            if (!stats_find_finding(&status->stats, *id))
                add_uncounted(status, &shards, folder, *id);
        }
    }
    shards_close(&shards);
    arena_free(&scratch);
    return ok;
}
