#include "campaign/store/builds.h"

#include <inttypes.h>
#include <string.h>

#include <xxhash.h>

#include "campaign/store/manifest.h"
#include "core/base/file.h"

static bool record_first(Arena *arena, const char *path, const char *shard_folder,
                         const CompilerBuild *build, Error *err) {
    const char *draft = file_draft_in(arena, shard_folder);
    return folder_create(path_folder(arena, path), err) &&
           json_write_file(draft,
                           json_pack("{s:i, s:o, s:o, s:o}", "format", CAMPAIGN_FORMAT, "target",
                                     json_text(build->target), "compiler",
                                     json_text(build->version), "hash", json_wide(build->hash)),
                           err) &&
           file_publish(draft, path, err);
}

static const char *record_path(Arena *arena, const char *campaign_folder, const char *target,
                               const char *version) {
    const char *key = arena_printf(arena, "%s %s", target, version);
    return arena_printf(arena, "%s/" BUILDS_FOLDER "/%016" PRIx64 ".json", campaign_folder,
                        (uint64_t)XXH3_64bits(key, strlen(key)));
}

bool builds_has(Arena *arena, const char *campaign_folder, const char *target,
                const char *version) {
    return file_exists(record_path(arena, campaign_folder, target, version));
}

const char *builds_name(Arena *arena, const char *campaign_folder, const char *shard_folder,
                        const CompilerBuild *build, Error *err) {
    const char *path = record_path(arena, campaign_folder, build->target, build->version);
    if (!file_exists(path) && !record_first(arena, path, shard_folder, build, err))
        return NULL;
    json_t *first = json_read_file(path, err);
    uint64_t hash;
    bool ok = first && check_format(first, path, err) &&
              (json_member_wide(first, "hash", &hash) || FAIL(err, "%s is damaged", path));
    json_decref(first);
    if (!ok)
        return NULL;
    return hash == build->hash
               ? arena_string(arena, build->version)
               : arena_printf(arena, "%s+%08" PRIx32, build->version, (uint32_t)build->hash);
}
