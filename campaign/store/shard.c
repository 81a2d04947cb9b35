#include "campaign/store/shard.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "campaign/store/finding.h"
#include "core/base/file.h"
#include "core/base/version.h"

#define SHARDS_FOLDER "shards"
#define STATE_FILE "state.json"

static bool read_done(Shard *shard, const json_t *done) {
    shard->target_count = (uint32_t)json_array_size(done);
    shard->done = ARENA_ARRAY(&shard->arena, RangeSet, shard->target_count);
    for (uint32_t target = 0; target < shard->target_count; target++) {
        json_t *range;
        JSON_EACH(range, json_array_get(done, target)) {
            json_int_t start, end;
            if (json_unpack(range, "[II!]", &start, &end) != 0 || start < 0 || end < start)
                return false;
            ranges_add(&shard->arena, &shard->done[target],
                       (Range){(uint64_t)start, (uint64_t)end});
        }
    }
    return true;
}

/* A POSIX lock works over NFS, ends with its process, and is not inherited by workers. */
static bool take_lock(Shard *shard, Error *err) {
    const char *path = path_join(&shard->arena, shard->folder, "lock");
    bool is_numbered = string_to_u64(path_name(shard->folder), &(uint64_t){0});
    int lock = open(path, O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0666);
    if (lock < 0)
        return FAIL_ERRNO(err, "cannot open %s", path);
    if (fcntl(lock, F_SETLK, &(struct flock){.l_type = F_WRLCK, .l_whence = SEEK_SET}) == 0) {
        shard->lock = lock;
        return true;
    }
    if (errno == EACCES || errno == EAGAIN)
        error_set(err, "another campaign is writing %s; give this one another %s", shard->folder,
                  is_numbered ? "--shard or -o" : "-o, or wait until that has ended");
    else
        error_set_errno(err, "cannot lock %s", path);
    close(lock);
    return false;
}

static bool check_name(const char *name, const char *state, Error *err) {
    return path_is_plain_name(name) ||
           FAIL(err, "%s names '%s', which is not in the campaign's findings", state, name);
}

/* A folder from elsewhere must not lead us to files outside it. */
static bool check_names(const Stats *stats, const char *state, Error *err) {
    Arena scratch = {0};
    bool ok = true;
    LIST_EACH(finding, &stats->findings) {
        const char *folder = finding_relative_path(&scratch, finding->id, "");
        ok = ok && check_name(finding->id, state, err) &&
             ((string_starts_with(finding->kernel, folder) &&
               path_is_plain_name(finding->kernel + strlen(folder))) ||
              FAIL(err, "%s names '%s', which is not in %s", state, finding->kernel, folder));
    }
    LIST_EACH(resolution, &stats->resolved) {
        ok = ok && check_name(resolution->id, state, err) &&
             (!resolution->cause || check_name(resolution->cause, state, err));
    }
    arena_free(&scratch);
    return ok;
}

static bool read_state(Shard *shard, Error *err) {
    const char *path = path_join(&shard->arena, shard->folder, STATE_FILE);
    if (!file_exists(path))
        return true;
    json_t *state = json_read_file(path, err);
    shard->seconds = json_number_value(json_object_get(state, "seconds"));
    bool ok = state && check_format(state, path, err) &&
              ((stats_add_json(&shard->stats, state) &&
                read_done(shard, json_object_get(state, "done"))) ||
               FAIL(err, "%s is damaged: its counters are malformed", path));
    shard->is_damaged = !ok && json_member_count(state, "format") <= CAMPAIGN_FORMAT;
    json_decref(state);
    return ok && check_names(&shard->stats, path, err);
}

static void locate(Shard *shard, const char *campaign_folder, const char *name) {
    *shard = (Shard){.lock = -1};
    shard->folder =
        path_join(&shard->arena, path_join(&shard->arena, campaign_folder, SHARDS_FOLDER), name);
}

bool shard_read(Shard *shard, const char *campaign_folder, const char *name, Error *err) {
    locate(shard, campaign_folder, name);
    return read_state(shard, err);
}

bool shard_open(Shard *shard, const char *campaign_folder, const char *name, uint32_t target_count,
                Error *err) {
    locate(shard, campaign_folder, name);
    shard->target_count = target_count;
    shard->done = ARENA_ARRAY(&shard->arena, RangeSet, target_count);
    Error problem;
    if (!folder_create(shard->folder, err) || !take_lock(shard, err))
        return false;
    if (!read_state(shard, &problem))
        return FAIL(err, "%s%s", problem.message,
                    shard->is_damaged
                        ? "; move it away to count the shard afresh, with its findings kept"
                        : "");
    folder_remove_drafts(shard->folder);
    return shard->target_count == target_count ||
           FAIL(err, "%s is damaged: it is for another number of targets", shard->folder);
}

bool shard_commit(const Shard *shard, Error *err) {
    json_t *done = json_array();
    for (uint32_t target = 0; target < shard->target_count; target++) {
        json_t *ranges = json_array();
        LIST_EACH(range, &shard->done[target]) {
            json_array_append_new(
                ranges, json_pack("[II]", (json_int_t)range->start, (json_int_t)range->end));
        }
        json_array_append_new(done, ranges);
    }
    json_t *state = json_pack("{s:i, s:s, s:f, s:o}", "format", CAMPAIGN_FORMAT, "lanesmith",
                              LANESMITH_VERSION, "seconds", shard->seconds, "done", done);
    stats_to_json(&shard->stats, state);
    Arena scratch = {0};
    bool ok = json_write_file(path_join(&scratch, shard->folder, STATE_FILE), state, err);
    arena_free(&scratch);
    return ok;
}

void shard_close(Shard *shard) {
    if (shard->lock >= 0) {
        folder_remove_drafts(shard->folder);
        close(shard->lock);
    }
    stats_free(&shard->stats);
    arena_free(&shard->arena);
}

static bool list_if_there(Arena *arena, const char *folder, StringList *names, Error *err) {
    return !file_exists(folder) || folder_list(arena, folder, names, err);
}

static bool find_origin(Arena *arena, const Manifest *campaign, StoredShard *stored, Error *err) {
    const char *folder = stored->shard.folder, *name = path_name(folder);
    const char *own = arena_printf(arena, "%s-", campaign->id), *index = strchr(name, '-');
    stored->is_merged = index != NULL;
    stored->origin = index
                         ? arena_substring(arena, name, (size_t)(strchrnul(index + 1, '-') - name))
                         : arena_printf(arena, "%s%s", own, name);
    if (!string_starts_with(stored->origin, own))
        return !is_campaign_folder(arena, folder) ||
               manifest_read_unchecked(arena, folder, &stored->manifest, err);
    stored->manifest = *campaign;
    return true;
}

static int by_origin(const void *left, const void *right) {
    const StoredShard *a = left, *b = right;
    int order = strcmp(a->origin, b->origin);
    return order ? order
                 : (a->shard.seconds > b->shard.seconds) - (a->shard.seconds < b->shard.seconds);
}

bool shards_read(Arena *arena, const char *campaign_folder, const Manifest *manifest,
                 StoredShardList *shards, StringList *damaged, Error *err) {
    StringList names = {0};
    bool ok = list_if_there(arena, path_join(arena, campaign_folder, SHARDS_FOLDER), &names, err);
    for (uint32_t i = 0; ok && i < names.count; i++) {
        StoredShard stored = {0};
        Error problem;
        bool is_read = shard_read(&stored.shard, campaign_folder, names.items[i], &problem) &&
                       find_origin(arena, manifest, &stored, &problem);
        if (stored.shard.is_damaged)
            LIST_PUSH(arena, damaged, arena_string(arena, problem.message));
        else if (!is_read)
            ok = FAIL(err, "%s", problem.message);
        if (is_read && stored.shard.target_count)
            LIST_PUSH(arena, shards, stored);
        else
            shard_close(&stored.shard);
    }
    if (shards->count)
        qsort(shards->items, shards->count, sizeof *shards->items, by_origin);
    return ok;
}

void shards_close(const StoredShardList *shards) {
    LIST_EACH(stored, shards) {
        shard_close(&stored->shard);
    }
}

static bool is_pending(Arena *arena, const char *campaign_folder, const char *id) {
    StoredFinding finding;
    Error ignored;
    return finding_read(arena, finding_folder(arena, campaign_folder, id), &finding, &ignored) &&
           finding.is_pending;
}

bool shards_list_findings(Arena *arena, const char *campaign_folder, const StoredShardList *shards,
                          StringList *ids, Error *err) {
    Map resolved = {0};
    LIST_EACH(stored, shards) {
        LIST_EACH(resolution, &stored->shard.stats.resolved) {
            map_put(arena, &resolved, resolution->id, strlen(resolution->id), 0);
        }
    }
    StringList names = {0};
    bool ok = list_if_there(arena, findings_folder(arena, campaign_folder), &names, err);
    LIST_EACH(name, &names) {
        uint32_t unused;
        if (!map_find(&resolved, *name, strlen(*name), &unused) ||
            !is_pending(arena, campaign_folder, *name))
            LIST_PUSH(arena, ids, *name);
    }
    return ok;
}
