#include "campaign/store/triaged.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include <xxhash.h>

#include "campaign/store/finding.h"
#include "campaign/store/hit_files.h"
#include "core/base/file.h"
#include "core/kernel_file/load.h"

#define LOG_FILE "triaged"

/* A line is "ID HASH", and then " CAUSE" unless it was dismissed. The first two are its key, since
 * steering can give one seed, and so one id, two kernels. NULL unless the finding is pending. */
static const char *log_key(Arena *arena, const char *campaign_folder, const char *id) {
    StoredFinding finding;
    Bytes text;
    Error ignored;
    if (!finding_read(arena, finding_folder(arena, campaign_folder, id), &finding, &ignored) ||
        !finding.is_pending ||
        !file_read(arena, finding.kernel_path, SOURCE_MAX_BYTES, &text, &ignored))
        return NULL;
    return arena_printf(arena, "%s %016" PRIx64, finding.id,
                        (uint64_t)XXH3_64bits(text.data, text.size));
}

static bool is_own_file(const char *name) {
    static const char *const names[] = {FINDING_FILE, "kernel.ptx", "kernel.ll", DEDUP_FILE,
                                        HIT_FILES_FOLDER};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (string_equal(name, names[i]))
            return true;
    return string_starts_with(name, ATTEMPT_PREFIX);
}

static bool holds_users_files(Arena *arena, const char *folder) {
    StringList names = {0};
    bool holds = !folder_list(arena, folder, &names, &(Error){""}) && folder_exists(folder);
    LIST_EACH(name, &names) {
        holds |= !is_own_file(*name);
    }
    return holds;
}

static bool keep_folder(Arena *arena, const char *campaign_folder, const char *id, Error *err) {
    const char *folder = finding_folder(arena, campaign_folder, id);
    const char *kept = path_join(arena, campaign_folder, KEPT_FOLDER);
    const char *place = path_join(arena, kept, id);
    for (uint32_t number = 2; file_exists(place); number++)
        place = arena_printf(arena, "%s/%s-%u", kept, id, number);
    return finding_check_place(arena, place, err) && folder_create(kept, err) &&
           (rename(folder, place) == 0 || FAIL_ERRNO(err, "cannot move %s to %s", folder, place));
}

bool triaged_remove(const char *campaign_folder, const char *id, const char *draft_folder,
                    Error *err) {
    Arena scratch = {0};
    const char *folder = finding_folder(&scratch, campaign_folder, id);
    const char *remains = file_draft_in(&scratch, draft_folder);
    bool ok = finding_check_place(&scratch, folder, err);
    if (ok && holds_users_files(&scratch, folder))
        ok = keep_folder(&scratch, campaign_folder, id, err);
    else if (ok)
        ok = (rename(folder, remains) == 0 || !file_exists(folder) ||
              FAIL_ERRNO(err, "cannot remove %s", folder)) &&
             folder_remove(remains, err);
    arena_free(&scratch);
    return ok;
}

static bool clear_resolved(Arena *arena, const char *campaign_folder, const Shard *shard,
                           const Resolution *resolution, Error *err) {
    const char *key = log_key(arena, campaign_folder, resolution->id), *cause = resolution->cause;
    if (!key)
        return true;
    const char *line = arena_printf(arena, "%s%s%s\n", key, cause ? " " : "", cause ? cause : "");
    const char *heir = cause ? finding_folder(arena, campaign_folder, cause) : NULL;
    return (!heir || !folder_exists(heir) ||
            hit_files_copy(finding_folder(arena, campaign_folder, resolution->id), heir, err)) &&
           file_append(path_join(arena, shard->folder, LOG_FILE), bytes_of_string(line), err) &&
           triaged_remove(campaign_folder, resolution->id, shard->folder, err);
}

bool triaged_clear_resolved(const char *campaign_folder, Shard *shard, Error *err) {
    Arena scratch = {0};
    bool ok = true;
    LIST_EACH(resolution, &shard->stats.resolved) {
        ok = ok && clear_resolved(&scratch, campaign_folder, shard, resolution, err);
    }
    shard->stats.resolved.count = 0;
    arena_free(&scratch);
    return ok;
}

/* The last line for a key holds: a kernel is triaged again if its finding was deleted. */
static void add_line(TriagedLog *log, const char *line) {
    size_t id_length = strcspn(line, " ");
    if (!line[id_length])
        return;
    size_t key_length = id_length + 1 + strcspn(line + id_length + 1, " ");
    uint32_t at;
    if (map_find(&log->index, line, key_length, &at)) {
        log->lines.items[at] = line;
        return;
    }
    map_put(&log->arena, &log->index, line, key_length, log->lines.count);
    map_put(&log->arena, &log->index, line, id_length, log->lines.count);
    LIST_PUSH(&log->arena, &log->lines, line);
}

bool triaged_read(TriagedLog *log, const char *folder, Error *err) {
    const char *path = path_join(&log->arena, folder, LOG_FILE);
    Bytes text = bytes_of_string("");
    if (file_exists(path) && !file_read(&log->arena, path, CAMPAIGN_MAX_FILE_BYTES, &text, err))
        return false;
    for (const char *line = text.data, *end; (end = strchr(line, '\n')); line = end + 1) {
        add_line(log, arena_substring(&log->arena, line, (size_t)(end - line)));
    }
    return true;
}

bool triaged_write(const TriagedLog *log, const char *campaign_folder, Error *err) {
    Arena scratch = {0};
    Text text = {0};
    LIST_EACH(line, &log->lines) {
        text_printf(&text, "%s\n", *line);
    }
    bool ok = !text.size || file_replace(path_join(&scratch, campaign_folder, LOG_FILE),
                                         text_finish(&text, &scratch), err);
    arena_free(&scratch);
    return ok;
}

bool triaged_has(const TriagedLog *log, const char *campaign_folder, const char *id) {
    Arena scratch = {0};
    const char *key = log->lines.count ? log_key(&scratch, campaign_folder, id) : NULL;
    uint32_t at;
    bool has = key && map_find(&log->index, key, strlen(key), &at);
    arena_free(&scratch);
    return has;
}

bool triaged_find(const TriagedLog *log, const char *id, const char **cause) {
    uint32_t at;
    if (!map_find(&log->index, id, strlen(id), &at))
        return false;
    const char *space = strchr(log->lines.items[at] + strlen(id) + 1, ' ');
    *cause = space && path_is_plain_name(space + 1) ? space + 1 : NULL;
    return true;
}
