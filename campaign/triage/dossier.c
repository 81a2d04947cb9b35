#include "campaign/triage/dossier.h"

#include <inttypes.h>

#include <xxhash.h>

#include "campaign/run/confirm.h"
#include "campaign/run/filing.h"
#include "campaign/triage/known.h"
#include "campaign/triage/lesson_json.h"
#include "core/base/file.h"
#include "core/kernel_file/load.h"
#include "reducer/localize/bisect/culprit.h"

enum { MOST_SAMPLES = 3 };

static const char *folder_of(const Causes *causes, const Cause *cause) {
    return finding_folder(causes->arena, causes->bench->options->folder, cause->id);
}

static const char *extension_of(const Causes *causes) {
    return judge_target(causes->judge)->kind->language->extension;
}

bool cause_save_form(const Causes *causes, const Cause *cause, const Lesson *lesson, Bytes text,
                     Error *err) {
    Arena *arena = causes->arena;
    const char *forms = path_join(arena, folder_of(causes, cause), FORMS_FOLDER);
    const char *stem =
        arena_printf(arena, "%s/%016" PRIx64, forms, (uint64_t)XXH3_64bits(text.data, text.size));
    return watch_check_files(&workbench_in_use(causes->bench)->watch, err) &&
           folder_create(forms, err) &&
           file_replace(arena_printf(arena, "%s%s", stem, extension_of(causes)), text, err) &&
           json_write_file(arena_printf(arena, "%s.json", stem), lesson_json(lesson), err);
}

bool dossier_found_cause(const Causes *causes, const Dossier *dossier, const Cause *cause,
                         const Kernel *kernel, const Judgement *judgement, const Lesson *lesson,
                         Error *err) {
    const Workbench *bench = causes->bench;
    Culprit culprit;
    KnownEntry entry = {0};
    if (!culprit_find(causes->judge, causes->arena, kernel, judgement, &culprit, err) ||
        (cause->known && !known_entry_read(causes->arena, cause->known_path, &entry, err)))
        return false;
    Judgement confirmed = *judgement;
    Finding finding = {.id = cause->id,
                       .seed = dossier->stored.seed,
                       .kernel = kernel,
                       .judge = causes->judge,
                       .judgement = judgement,
                       .confirmation.reruns = {1, 1},
                       .generated = dossier->text,
                       .cause = lesson->key,
                       .culprit = culprit.stage ? culprit_name(causes->arena, &culprit) : NULL,
                       .known = cause->known,
                       .disputed = entry.disputed};
    if (bench->job.gpu != NO_INDEX || bench->options->repeat) {
        if (!confirm_alone(bench, causes->judge, causes->arena, kernel, &confirmed,
                           &finding.confirmation, err))
            return false;
        if (verdict_blames_compiler(confirmed.verdict))
            finding.judgement = &confirmed;
    }
    return watch_check(&workbench_in_use(bench)->watch, err) &&
           file_finding(bench, causes->arena, &finding, err);
}

static bool found_known_cause(const Causes *causes, const Dossier *dossier, const Cause *cause,
                              Error *err) {
    KernelFile file;
    Judgement judgement;
    if (!kernel_file_load(causes->arena, cause->known_path, &file, err))
        return false;
    Kernel kernel = specimen_create(causes->arena, causes->judge, &file.kernel).kernel;
    if (!judge_kernels(causes->judge, causes->arena, &kernel, 1,
                       JUDGE_REPLAY | JUDGE_STAGE | JUDGE_ORDERS, &judgement, err))
        return false;
    if (!verdict_blames_compiler(judgement.verdict))
        return FAIL(err, "%s fails in a batch, but not alone; try --no-known", cause->known_path);
    return dossier_found_cause(causes, dossier, cause, &kernel, &judgement,
                               &(Lesson){cause->keys.count ? cause->keys.items[0] : NULL}, err);
}

static bool keep_sample(const Causes *causes, const Dossier *dossier, const char *folder,
                        Error *err) {
    Arena *arena = causes->arena;
    const char *samples = path_join(arena, folder, SAMPLES_FOLDER);
    StringList names = {0};
    return folder_create(samples, err) && folder_list(arena, samples, &names, err) &&
           (names.count >= MOST_SAMPLES ||
            file_replace(arena_printf(arena, "%s/%" PRIu64 "%s", samples, dossier->stored.seed,
                                      extension_of(causes)),
                         dossier->text, err));
}

bool dossier_file(const Causes *causes, Dossier *dossier, Stats *stats, Error *err) {
    Cause *cause = dossier->grain.cause;
    const char *folder = folder_of(causes, cause);
    StoredFinding stored;
    if (cause->known && !is_finding_folder(causes->arena, folder) &&
        !found_known_cause(causes, dossier, cause, err))
        return false;
    if (!finding_read(causes->arena, folder, &stored, err) ||
        (stored.seed != dossier->stored.seed && !keep_sample(causes, dossier, folder, err)))
        return false;
    FindingSummary summary = finding_summary(causes->arena, cause->id, &stored);
    stats_add_finding(stats, &summary);
    stats_resolve(stats, dossier->id);
    cause->hits++;
    dossier->is_closed = true;
    return true;
}

bool dossier_dismiss(const Causes *causes, Dossier *dossier, const Judgement *judgement,
                     Stats *stats, Error *err) {
    const Workbench *bench = causes->bench;
    const char *kept = arena_printf(causes->arena, "%s/" DISMISSED_FOLDER "/%s",
                                    bench->options->folder, dossier->id);
    count_undecided(causes->arena, dossier->stored.target, judgement, dossier->stored.seed, stats);
    stats_resolve(stats, dossier->id);
    dossier->is_closed = true;
    return watch_check(&workbench_in_use(bench)->watch, err) &&
           folder_copy_missing(dossier->folder, kept, bench->shard_folder, err);
}
