/* Any file of a campaign's folder is refused with a message, or can be summarised and reported.
 * The input is tried as each of them. */
#include <string.h>

#include "campaign/store/finding.h"
#include "campaign/triage/bug_signature.h"
#include "campaign/view/html.h"
#include "campaign/view/rank.h"
#include "campaign/view/summary.h"
#include "core/base/file.h"
#include "core/base/random.h"
#include "tests/fuzz/target.h"

#define MANIFEST                                                                                   \
    "{\"format\": 1, \"id\": \"a\", \"seed\": \"1\", \"shards\": 1, \"targets\": [\"x86\"]}"

static Arena lasting;
static const char *folder, *manifest_folder, *shard_folder, *stored_folder;
static FILE *nowhere;

static void remove_folder(void) {
    Error ignored;
    folder_remove(folder, &ignored);
}

static void put(Arena *arena, const char *into, const char *name, Bytes contents) {
    Error err = {""};
    const char *path = path_join(arena, into, name);
    /* Truncating a file makes ext4 write it out, which a new file does not. */
    remove(path);
    fuzz_require(folder_create(into, &err) && file_write(path, contents, &err),
                 "the scratch folder can be written", err.message);
}

static void create_folder(void) {
    Error err = {""};
    folder = folder_create_temporary(&lasting, &err);
    nowhere = fopen("/dev/null", "we");
    fuzz_require(folder && nowhere, "there is a scratch folder", err.message);
    atexit(remove_folder);
    manifest_folder = path_join(&lasting, folder, "other");
    shard_folder = path_join(&lasting, folder, "shards/0");
    stored_folder = path_join(&lasting, folder, "findings/f");
    put(&lasting, folder, "campaign.json", bytes_of_string(MANIFEST));
}

static void read_as_manifest(Arena *arena, Bytes text) {
    Manifest manifest;
    Error err;
    put(arena, manifest_folder, "campaign.json", text);
    if (manifest_read(arena, manifest_folder, &manifest, &err))
        manifest_stream_length(&manifest, (Stream){0}, UINT64_MAX);
}

static void read_as_state(Arena *arena, Bytes text) {
    CampaignStatus status;
    Error err = {""};
    Text page = {0};
    put(arena, shard_folder, "state.json", text);
    if (campaign_read_status(folder, &status, &err)) {
        rank_findings(&status.stats);
        summary_print(&status, folder, UINT32_MAX, nowhere);
        json_t *summary = summary_json(&status);
        fuzz_require(summary != NULL, "a status can be given as JSON", text.data);
        json_print_line(summary, nowhere);
        html_report(&status, folder, &page);
        fuzz_require(!strstr(text_string(&page), "<script"), "text stays text", text.data);
    } else {
        fuzz_require(*err.message, "a refusal has a message", text.data);
    }
    text_free(&page);
    stats_free(&status.stats);
}

static void read_as_finding(Arena *arena, Bytes text) {
    StoredFinding stored;
    Error err;
    put(arena, stored_folder, "finding.json", text);
    if (!finding_read(arena, stored_folder, &stored, &err))
        return;
    FindingSummary summary = finding_summary(arena, "f", &stored);
    Text page = {0};
    CampaignStatus status = {0};
    stats_add_finding(&status.stats, &summary);
    html_report(&status, folder, &page);
    stats_free(&status.stats);
    fuzz_require(!strstr(text_string(&page), "<script"), "text stays text", text.data);
    text_free(&page);
}

static void read_as_variant(Arena *arena, Bytes text) {
    BugSignature signature;
    json_t *variant = json_loadb(text.data, text.size, 0, NULL);
    if (signature_from_json(arena, variant, &signature))
        json_decref(signature_to_json(&signature));
    json_decref(variant);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (!folder)
        create_folder();
    Arena arena = {0};
    Bytes text = fuzz_text(&arena, data, size);
    read_as_manifest(&arena, text);
    read_as_state(&arena, text);
    read_as_finding(&arena, text);
    read_as_variant(&arena, text);
    arena_free(&arena);
    return 0;
}

static json_t *mutate_string(const json_t *value) {
    uint8_t bytes[256] = {0};
    size_t size = MIN_OF(json_string_length(value), sizeof bytes - 1);
    memcpy(bytes, json_string_value(value), size);
    bytes[LLVMFuzzerMutate(bytes, size, sizeof bytes - 1)] = '\0';
    return json_text((const char *)bytes);
}

/* Takes `value`, and returns what stands in its place. */
static json_t *mutate_value(Random *random, json_t *value) {
    static const char *const oddities[] = {"null",
                                           "true",
                                           "0",
                                           "-1",
                                           "1",
                                           "4294967296",
                                           "9223372036854775807",
                                           "1e308",
                                           "-1e308",
                                           "1e-300",
                                           "\"\"",
                                           "\"<script>\"",
                                           "\"..\"",
                                           "\"%n%s\"",
                                           "[]",
                                           "{}",
                                           "[[0, 1]]"};
    uint32_t count = (uint32_t)(json_array_size(value) + json_object_size(value));
    if (!count || random_percent(random, 5)) {
        json_t *other = json_is_string(value) && random_percent(random, 60)
                            ? mutate_string(value)
                            : json_loads(RANDOM_PICK(random, oddities), JSON_DECODE_ANY, NULL);
        json_decref(value);
        return other;
    }
    uint32_t index = random_below(random, count);
    if (json_is_array(value)) {
        json_t *item = json_deep_copy(json_array_get(value, index));
        if (random_percent(random, 20))
            json_array_append_new(value, mutate_value(random, item));
        else
            json_array_set_new(value, index, mutate_value(random, item));
        return value;
    }
    void *member = json_object_iter(value);
    while (index--)
        member = json_object_iter_next(value, member);
    json_object_iter_set_new(value, member,
                             mutate_value(random, json_incref(json_object_iter_value(member))));
    return value;
}

/* Few changes to bytes leave JSON, so most are made to its values. */
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed) {
    Random random = random_seeded(seed);
    json_t *value = random_percent(&random, 90) ? json_loadb((char *)data, size, 0, NULL) : NULL;
    if (!value)
        return LLVMFuzzerMutate(data, size, max_size);
    value = mutate_value(&random, value);
    size = json_dumpb(value, (char *)data, max_size, JSON_COMPACT | JSON_ENCODE_ANY);
    json_decref(value);
    return MIN_OF(size, max_size);
}
