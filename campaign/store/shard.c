#include "campaign/store/shard.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "core/base/file.h"
#include "core/base/version.h"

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
    int lock = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (lock < 0)
        return FAIL_ERRNO(err, "cannot open %s", path);
    if (fcntl(lock, F_SETLK, &(struct flock){.l_type = F_WRLCK, .l_whence = SEEK_SET}) == 0) {
        shard->lock = lock;
        return true;
    }
    if (errno == EACCES || errno == EAGAIN)
        error_set(err, "another campaign is writing %s; give this one another --shard or -o",
                  shard->folder);
    else
        error_set_errno(err, "cannot lock %s", path);
    close(lock);
    return false;
}

static bool read_state(Shard *shard, Error *err) {
    const char *path = path_join(&shard->arena, shard->folder, STATE_FILE);
    if (!file_exists(path))
        return true;
    json_t *state = json_read_file(path, err);
    shard->seconds = json_number_value(json_object_get(state, "seconds"));
    bool ok = state && check_format(state, path, err) &&
              ((tally_add_json(&shard->tally, state) &&
                read_done(shard, json_object_get(state, "done"))) ||
               FAIL(err, "%s is damaged: its counters are malformed", path));
    json_decref(state);
    return ok;
}

static void locate(Shard *shard, const char *campaign_folder, const char *name) {
    *shard = (Shard){.lock = -1};
    shard->folder =
        path_join(&shard->arena, path_join(&shard->arena, campaign_folder, "shards"), name);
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
    if (!folder_create(shard->folder, err) || !take_lock(shard, err) || !read_state(shard, err))
        return false;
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

bool campaign_list_shards(Arena *arena, const char *folder, StringList *names, Error *err) {
    const char *shards = path_join(arena, folder, "shards");
    return !folder_exists(shards) || folder_list(arena, shards, names, err);
}

bool campaign_read_status(const char *folder, CampaignStatus *status, Error *err) {
    Arena scratch = {0};
    *status = (CampaignStatus){0};
    Plan plan;
    StringList names = {0};
    bool ok = plan_read(&scratch, folder, &plan, err) &&
              campaign_list_shards(&scratch, folder, &names, err);
    for (uint32_t i = 0; ok && i < names.count; i++) {
        Shard shard;
        ok = shard_read(&shard, folder, names.items[i], err);
        tally_add(&status->tally, &shard.tally);
        status->shards += shard.target_count > 0;
        status->seconds = MAX_OF(status->seconds, shard.seconds);
        shard_close(&shard);
    }
    arena_free(&scratch);
    return ok;
}
