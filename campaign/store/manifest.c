#include "campaign/store/manifest.h"

#include <assert.h>
#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#include "core/base/file.h"
#include "core/base/random.h"

#define MANIFEST_FILE "campaign.json"

bool check_format(const json_t *contents, const char *path, Error *err) {
    uint64_t format = json_member_count(contents, "format");
    if (format > CAMPAIGN_FORMAT)
        return FAIL(err,
                    "%s has format %" PRIu64
                    ", and this lanesmith reads up to %d: use a newer release",
                    path, format, CAMPAIGN_FORMAT);
    return format || FAIL(err, "%s is not a file of lanesmith's: it has no \"format\"", path);
}

static bool strings_from_json(Arena *arena, const json_t *array, StringList *strings) {
    const json_t *string;
    JSON_EACH(string, array) {
        if (!json_is_string(string))
            return false;
        LIST_PUSH(arena, strings, arena_string(arena, json_string_value(string)));
    }
    return true;
}

static json_t *strings_json(const StringList *strings) {
    json_t *array = json_array();
    LIST_EACH(string, strings) {
        json_array_append_new(array, json_text(*string));
    }
    return array;
}

static bool manifest_from_json(Arena *arena, const json_t *contents, Manifest *manifest) {
    uint64_t shards = json_member_count(contents, "shards");
    *manifest =
        (Manifest){.id = json_member_text(arena, contents, "id"), .shard_count = (uint32_t)shards};
    return strings_from_json(arena, json_object_get(contents, "targets"), &manifest->targets) &&
           strings_from_json(arena, json_object_get(contents, "disable"),
                             &manifest->focus.disable) &&
           strings_from_json(arena, json_object_get(contents, "only"), &manifest->focus.only) &&
           manifest->id && *manifest->id &&
           !manifest->id[strspn(manifest->id, "0123456789abcdef")] &&
           json_member_wide(contents, "seed", &manifest->seed) && shards && shards <= UINT32_MAX &&
           json_is_array(json_object_get(contents, "targets"));
}

bool is_campaign_folder(Arena *arena, const char *path) {
    const char *manifest = path_join(arena, path, MANIFEST_FILE);
    return file_exists(manifest) || file_is_link(manifest);
}

bool manifest_read_unchecked(Arena *arena, const char *folder, Manifest *manifest, Error *err) {
    const char *path = path_join(arena, folder, MANIFEST_FILE);
    json_t *contents = json_read_file(path, err);
    bool ok = contents && check_format(contents, path, err) &&
              (manifest_from_json(arena, contents, manifest) ||
               FAIL(err, "%s lacks its id, seed, shards or targets", path));
    json_decref(contents);
    return ok;
}

bool manifest_read(Arena *arena, const char *folder, Manifest *manifest, Error *err) {
    if (!is_campaign_folder(arena, folder))
        return FAIL(err, "%s is not a campaign's folder: it has no " MANIFEST_FILE, folder);
    return folder_check_plain(folder, err) && manifest_read_unchecked(arena, folder, manifest, err);
}

static json_t *manifest_json(const Manifest *manifest) {
    return json_pack("{s:i, s:s, s:o, s:I, s:o, s:o, s:o}", "format", CAMPAIGN_FORMAT, "id",
                     manifest->id, "seed", json_wide(manifest->seed), "shards",
                     (json_int_t)manifest->shard_count, "targets", strings_json(&manifest->targets),
                     "disable", strings_json(&manifest->focus.disable), "only",
                     strings_json(&manifest->focus.only));
}

/* Shards may start at the same moment, and only the first may win. */
bool manifest_write(Arena *arena, const char *folder, const Manifest *manifest, Error *err) {
    if (is_campaign_folder(arena, folder))
        return true;
    const char *draft = file_draft_in(arena, folder);
    return json_write_file(draft, manifest_json(manifest), err) &&
           file_publish(draft, path_join(arena, folder, MANIFEST_FILE), err);
}

bool manifest_read_or_create(Arena *arena, const char *folder, const Manifest *manifest,
                             Manifest *stored, Error *err) {
    StringList names = {0};
    if (!folder_create(folder, err) || !folder_list(arena, folder, &names, err))
        return false;
    if (names.count && !is_campaign_folder(arena, folder))
        return FAIL(err, "%s is neither empty nor a campaign's folder; choose another with -o",
                    folder);
    return manifest_write(arena, folder, manifest, err) &&
           manifest_read(arena, folder, stored, err);
}

static void describe_each(Text *text, const char *flag, const StringList *values) {
    LIST_EACH(value, values) {
        text_printf(text, "%s ", flag);
        text_append_shell_word(text, *value);
        text_append_char(text, ' ');
    }
}

static const char *describe(Arena *arena, const Manifest *manifest) {
    Text text = {0};
    describe_each(&text, "-t", &manifest->targets);
    describe_each(&text, "--disable", &manifest->focus.disable);
    describe_each(&text, "--only", &manifest->focus.only);
    text_printf(&text, "--seed %" PRIu64, manifest->seed);
    if (manifest->shard_count > 1)
        text_printf(&text, " --shard I/%u", manifest->shard_count);
    return text_finish(&text, arena).data;
}

static bool read_or_start(Arena *arena, const char *folder, Manifest wanted, Manifest *stored,
                          Error *err) {
    uint64_t id;
    if (getentropy(&id, sizeof id) != 0)
        return FAIL_ERRNO(err, "cannot choose an id for the campaign");
    wanted.id = arena_printf(arena, "%016" PRIx64, id);
    return manifest_read_or_create(arena, folder, &wanted, stored, err);
}

bool manifest_join(Arena *arena, const char *folder, Manifest *manifest, Error *err) {
    return read_or_start(arena, folder, (Manifest){.shard_count = 1}, manifest, err);
}

/* Under a lock, since here too only the first of several shards may win. */
static bool fix_settings(Arena *arena, const char *folder, const Manifest *wanted, Manifest *stored,
                         Error *err) {
    const char *path = path_join(arena, folder, ".lock");
    int lock = open(path, O_WRONLY | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0666);
    if (lock < 0)
        return FAIL_ERRNO(err, "cannot open %s", path);
    bool ok = (lockf(lock, F_LOCK, 0) == 0 || FAIL_ERRNO(err, "cannot lock %s", path)) &&
              manifest_read_unchecked(arena, folder, stored, err);
    if (ok && !stored->targets.count) {
        *stored = *wanted;
        ok = json_write_file(path_join(arena, folder, MANIFEST_FILE), manifest_json(wanted), err);
    }
    close(lock);
    return ok;
}

bool manifest_establish(Arena *arena, const char *folder, Manifest *manifest, bool seed_given,
                        Error *err) {
    Manifest stored;
    if (!read_or_start(arena, folder, *manifest, &stored, err))
        return false;
    manifest->id = stored.id;
    if (!stored.targets.count && !fix_settings(arena, folder, manifest, &stored, err))
        return false;
    if (!seed_given)
        manifest->seed = stored.seed;
    const char *settings = describe(arena, &stored);
    return string_equal(settings, describe(arena, manifest)) ||
           FAIL(err,
                "%s holds a campaign with other settings (%s); repeat those to resume it, or "
                "choose another folder with -o",
                folder, settings);
}

Progression manifest_stream_numbers(const Manifest *manifest, Stream stream) {
    assert(stream.shard < manifest->shard_count && stream.target < manifest->targets.count);
    return (Progression){(uint64_t)stream.shard * manifest->targets.count + stream.target,
                         (uint64_t)manifest->shard_count * manifest->targets.count};
}

uint64_t campaign_kernel_seed(uint64_t campaign_seed, uint64_t number) {
    return random_mix(campaign_seed, number);
}

uint64_t manifest_kernel_seed(const Manifest *manifest, Stream stream, uint64_t position) {
    Progression numbers = manifest_stream_numbers(manifest, stream);
    return campaign_kernel_seed(manifest->seed, numbers.first + position * numbers.step);
}

uint64_t manifest_stream_length(const Manifest *manifest, Stream stream, uint64_t kernels) {
    Progression numbers = manifest_stream_numbers(manifest, stream);
    return kernels > numbers.first ? (kernels - numbers.first - 1) / numbers.step + 1 : 0;
}
