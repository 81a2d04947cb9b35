#include "campaign/store/shard.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "core/base/file.h"
#include "core/base/version.h"

#define STATE_FILE "state.json"

static bool read_state(const char *path, Tally *tally, double *seconds, json_t **state,
                       Error *err) {
    *state = json_read_file(path, err);
    if (!*state || !check_format(*state, path, err))
        return false;
    *seconds = json_number_value(json_object_get(*state, "seconds"));
    return tally_add_json(tally, *state) ||
           FAIL(err, "%s is damaged: its counters are malformed", path);
}

static bool read_done(Shard *shard, const json_t *done) {
    if (json_array_size(done) != shard->target_count)
        return false;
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
    shard->lock = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (shard->lock < 0)
        return FAIL_ERRNO(err, "cannot open %s", path);
    if (fcntl(shard->lock, F_SETLK, &(struct flock){.l_type = F_WRLCK, .l_whence = SEEK_SET}) == 0)
        return true;
    if (errno == EACCES || errno == EAGAIN)
        return FAIL(err, "another campaign is writing %s; give this one another --shard or -o",
                    shard->folder);
    return FAIL_ERRNO(err, "cannot lock %s", path);
}

bool shard_open(Shard *shard, const char *campaign_folder, const Plan *plan, uint32_t index,
                Error *err) {
    *shard = (Shard){.lock = -1, .target_count = plan->targets.count};
    Arena *arena = &shard->arena;
    shard->folder =
        arena_printf(arena, "%s/%u", path_join(arena, campaign_folder, "shards"), index);
    shard->done = ARENA_ARRAY(arena, RangeSet, shard->target_count);
    if (!folder_create(shard->folder, err) || !take_lock(shard, err))
        return false;
    folder_remove_drafts(shard->folder);
    const char *path = path_join(arena, shard->folder, STATE_FILE);
    if (!file_exists(path))
        return true;
    json_t *state;
    bool ok = read_state(path, &shard->tally, &shard->seconds, &state, err) &&
              (read_done(shard, json_object_get(state, "done")) ||
               FAIL(err, "%s is damaged: \"done\" is malformed", path));
    json_decref(state);
    return ok;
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
    tally_to_json(&shard->tally, state);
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
    tally_free(&shard->tally);
    arena_free(&shard->arena);
}

static bool read_shards(Arena *arena, const char *folder, CampaignStatus *status, Error *err) {
    Plan plan;
    StringList names = {0};
    const char *shards = path_join(arena, folder, "shards");
    if (!plan_read(arena, folder, &plan, err) ||
        (folder_exists(shards) && !folder_list(arena, shards, &names, err)))
        return false;
    LIST_EACH(name, &names) {
        const char *path = arena_printf(arena, "%s/%s/" STATE_FILE, shards, *name);
        if (!file_exists(path))
            continue;
        json_t *state;
        double seconds = 0;
        bool ok = read_state(path, &status->tally, &seconds, &state, err);
        json_decref(state);
        if (!ok)
            return false;
        status->shards++;
        status->seconds = MAX_OF(status->seconds, seconds);
    }
    return true;
}

bool campaign_read_status(const char *folder, CampaignStatus *status, Error *err) {
    Arena scratch = {0};
    *status = (CampaignStatus){0};
    bool ok = read_shards(&scratch, folder, status, err);
    arena_free(&scratch);
    return ok;
}
