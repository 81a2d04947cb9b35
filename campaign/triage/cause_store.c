#include "campaign/triage/cause_store.h"

#include <inttypes.h>

#include <xxhash.h>

#include "campaign/context/confirm.h"
#include "campaign/context/divergence.h"
#include "campaign/triage/known.h"
#include "core/base/file.h"
#include "core/kernel_file/load.h"
#include "oracle/reach/classify.h"
#include "oracle/versions/survey.h"
#include "reducer/localize/bisect/culprit.h"

enum { MOST_SAMPLES = 3 };

/* What cannot be read is skipped, and `status` reports it. At worst a cause is found again. */
static void load_finding(Causes *causes, const char *folder) {
    Arena *arena = causes->arena;
    const char *variants = path_join(arena, folder, VARIANTS_FOLDER);
    StoredFinding finding;
    StringList names = {0};
    Error ignored;
    if (!folder_exists(variants) || !finding_read(arena, folder, &finding, &ignored) ||
        !string_equal(finding.target, target_portable_name(arena, judge_target(causes->judge))) ||
        !string_equal(finding.compiler, context_judges(causes->ctx)->compiler) ||
        !folder_list(arena, variants, &names, &ignored))
        return;
    Cause *cause = causes_add_id(causes, path_name(folder));
    LIST_EACH(name, &names) {
        json_t *variant = string_ends_with(*name, ".json")
                              ? json_read_file(path_join(arena, variants, *name), &ignored)
                              : NULL;
        BugSignature signature;
        if (signature_from_json(arena, variant, &signature))
            cause_add_signature(causes, cause, &signature);
        json_decref(variant);
    }
}

bool causes_load(Arena *arena, const WorkerContext *ctx, Judge *judge, Causes *causes, Error *err) {
    const char *campaign = ctx->options->folder;
    StringList ids = {0};
    *causes = causes_create(arena, ctx, judge);
    if (!known_load(causes, err) ||
        !folder_list(arena, findings_folder(arena, campaign), &ids, err))
        return false;
    LIST_EACH(id, &ids) {
        load_finding(causes, finding_folder(arena, campaign, *id));
    }
    return true;
}

static const char *folder_of(const Causes *causes, const Cause *cause) {
    return finding_folder(causes->arena, causes->ctx->options->folder, cause->id);
}

bool cause_is_saved(const Causes *causes, const Cause *cause) {
    return is_finding_folder(causes->arena, folder_of(causes, cause));
}

static const char *extension_of(const Causes *causes) {
    return target_language(judge_target(causes->judge))->extension;
}

bool cause_save_variant(const Causes *causes, const Cause *cause, const BugSignature *signature,
                        Bytes text, Error *err) {
    Arena *arena = causes->arena;
    const char *variants = path_join(arena, folder_of(causes, cause), VARIANTS_FOLDER);
    const char *stem = arena_printf(arena, "%s/%016" PRIx64, variants,
                                    (uint64_t)XXH3_64bits(text.data, text.size));
    return compiler_watch_check_files(&context_judges(causes->ctx)->watch, err) &&
           folder_create(variants, err) &&
           file_replace(arena_printf(arena, "%s%s", stem, extension_of(causes)), text, err) &&
           json_write_file(arena_printf(arena, "%s.json", stem), signature_to_json(signature), err);
}

bool cause_save(const Causes *causes, const Cause *cause, Hit first, const Kernel *kernel,
                const Judgement *judgement, const char *key, Error *err) {
    const WorkerContext *ctx = causes->ctx;
    Culprit culprit;
    KnownEntry entry = {0};
    if (!culprit_find(causes->judge, causes->arena, kernel, judgement, &culprit, err) ||
        (cause->known && !known_entry_read(causes->arena, cause->known_path, &entry, err)))
        return false;
    Judgement confirmed = *judgement;
    Finding finding = {.id = cause->id,
                       .seed = first.seed,
                       .kernel = kernel,
                       .judge = causes->judge,
                       .judgement = judgement,
                       .confirmation.reruns = {1, 1},
                       .generated = first.text,
                       .cause = key,
                       .culprit = culprit.stage ? culprit_name(causes->arena, &culprit) : NULL,
                       .known = cause->known,
                       .disputed = entry.disputed};
    finding.reach =
        reach_classify(causes->arena, judge_target(causes->judge), kernel, entry.has_source);
    if (ctx->job.gpu != NO_INDEX || ctx->options->repeat) {
        if (!confirm_alone(ctx, causes->judge, causes->arena, kernel, &confirmed,
                           &finding.confirmation, err))
            return false;
        if (verdict_blames_compiler(confirmed.verdict))
            finding.judgement = &confirmed;
    }
    return versions_survey(causes->judge, causes->arena, kernel, finding.judgement,
                           &finding.versions, err) &&
           compiler_watch_check(&context_judges(ctx)->watch, err) &&
           record_finding(ctx, causes->arena, &finding, err);
}

static bool save_known_cause(const Causes *causes, const Cause *cause, Hit first, Error *err) {
    KernelFile file;
    Judgement judgement;
    if (!kernel_file_load(causes->arena, cause->known_path, &file, err))
        return false;
    Kernel kernel = indexed_kernel_create(causes->arena, causes->judge, &file.kernel).kernel;
    if (!judge_kernels(causes->judge, causes->arena, &kernel, 1,
                       JUDGE_REPLAY | JUDGE_STAGE | JUDGE_ORDERS, &judgement, err))
        return false;
    if (!verdict_blames_compiler(judgement.verdict))
        return FAIL(err, "%s fails in a batch, but not alone; try --no-known", cause->known_path);
    return cause_save(causes, cause, first, &kernel, &judgement,
                      cause->keys.count ? cause->keys.items[0] : NULL, err);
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
    if (cause->known && !cause_is_saved(causes, cause) &&
        !save_known_cause(causes, cause, hit, err))
        return false;
    if (!finding_read(causes->arena, folder, &stored, err) ||
        (stored.seed != hit.seed && !keep_sample(causes, hit, folder, err)))
        return false;
    FindingSummary summary = finding_summary(causes->arena, cause->id, &stored);
    stats_add_finding(stats, &summary);
    cause->hits++;
    return true;
}
