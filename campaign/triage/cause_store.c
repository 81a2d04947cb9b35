#include "campaign/triage/cause_store.h"

#include <inttypes.h>
#include <string.h>

#include <xxhash.h>

#include "campaign/triage/derive.h"
#include "campaign/triage/known.h"
#include "campaign/triage/stored_kernels.h"
#include "core/base/file.h"

enum { MOST_SAMPLES = 3, MOST_FORMS = 24 };

static const char *folder_of(const Causes *causes, const Cause *cause) {
    return finding_folder(causes->arena, causes->ctx->options->folder, cause->id);
}

static const char *extension_of(const Causes *causes) {
    return target_language(judge_target(causes->judge))->extension;
}

/* False if it was noted before. */
static bool note_form(Causes *causes, const char *path) {
    uint32_t unused;
    if (map_find(&causes->loaded_forms, path, strlen(path), &unused))
        return false;
    map_put(causes->arena, &causes->loaded_forms, path, strlen(path), 0);
    return true;
}

/* An outdated form gets its symptoms from its kernel, and keeps its pattern. */
static bool complete_form(const Causes *causes, const StoredFinding *finding, const char *path,
                          BugSignature *signature, Error *err) {
    const char *kernel = path_with_extension(causes->arena, path, extension_of(causes));
    BugSignature derived;
    if (!derive_from_files(causes->judge, causes->arena, &kernel, 1, NULL, &derived, err))
        return false;
    if (!derived.title)
        return true;
    derived.has_pattern = signature->has_pattern;
    derived.pattern = signature->pattern;
    signature_set_versions(&derived, &finding->versions);
    *signature = derived;
    return json_write_file(path, signature_to_json(signature), err);
}

/* What cannot be read is skipped, and `status` reports it. At worst a cause is found again. */
static bool load_finding(Causes *causes, const char *folder, Error *err) {
    Arena *arena = causes->arena;
    const char *forms = path_join(arena, folder, FORMS_FOLDER);
    StoredFinding finding;
    StringList names = {0};
    Error ignored;
    if (!folder_exists(forms) || !finding_read(arena, folder, &finding, &ignored) ||
        !string_equal(finding.target, target_portable_name(arena, judge_target(causes->judge))) ||
        !string_equal(finding.compiler, context_judges(causes->ctx)->compiler) ||
        !folder_list(arena, forms, &names, &ignored))
        return true;
    Cause *cause = causes_add(causes, path_name(folder));
    cause->is_saved = true;
    LIST_EACH(name, &names) {
        const char *path = path_join(arena, forms, *name);
        if (!string_ends_with(path, ".json") || !note_form(causes, path))
            continue;
        json_t *stored = json_read_file(path, &ignored);
        BugSignature signature;
        bool is_read = signature_from_json(arena, stored, &signature);
        json_decref(stored);
        if (is_read && signature.is_outdated &&
            !complete_form(causes, &finding, path, &signature, err))
            return false;
        if (is_read)
            cause_add_form(causes, cause, &signature);
    }
    return true;
}

bool causes_refresh(Causes *causes, Error *err) {
    const char *campaign = causes->ctx->options->folder;
    StringList ids = {0};
    if (!folder_list(causes->arena, findings_folder(causes->arena, campaign), &ids, err))
        return false;
    LIST_EACH(id, &ids) {
        if (!load_finding(causes, finding_folder(causes->arena, campaign, *id), err))
            return false;
    }
    return true;
}

bool causes_load(Arena *arena, const WorkerContext *ctx, Judge *judge, Causes *causes, Error *err) {
    *causes = causes_create(arena, ctx, judge);
    return known_load(causes, err) && causes_refresh(causes, err);
}

bool cause_save_form(Causes *causes, Cause *cause, const BugSignature *signature, Bytes text,
                     Error *err) {
    Arena *arena = causes->arena;
    const char *forms = path_join(arena, folder_of(causes, cause), FORMS_FOLDER);
    const char *path = arena_printf(arena, "%s/%016" PRIx64 ".json", forms,
                                    (uint64_t)XXH3_64bits(text.data, text.size));
    if ((cause->forms.count >= MOST_FORMS && folder_exists(forms)) || !note_form(causes, path))
        return true;
    cause_add_form(causes, cause, signature);
    return compiler_watch_check_files(&context_judges(causes->ctx)->watch, err) &&
           folder_create(forms, err) &&
           file_replace(path_with_extension(arena, path, extension_of(causes)), text, err) &&
           json_write_file(path, signature_to_json(signature), err);
}

static bool keep_sample(const Causes *causes, Hit hit, const char *folder, Error *err) {
    Arena *arena = causes->arena;
    const char *samples = path_join(arena, folder, SAMPLES_FOLDER);
    StringList names = {0};
    return folder_create(samples, err) && folder_list(arena, samples, &names, err) &&
           (names.count >= MOST_SAMPLES ||
            file_replace(
                arena_printf(arena, "%s/%" PRIu64 "%s", samples, hit.seed, extension_of(causes)),
                hit.text, err));
}

bool cause_add_hit(const Causes *causes, Cause *cause, Hit hit, Stats *stats, Error *err) {
    const char *folder = folder_of(causes, cause);
    StoredFinding stored;
    if (!finding_read(causes->arena, folder, &stored, err) ||
        (stored.seed != hit.seed && !keep_sample(causes, hit, folder, err)))
        return false;
    FindingSummary summary = finding_summary(causes->arena, cause->id, &stored);
    stats_add_finding(stats, &summary);
    cause->hits++;
    return true;
}
