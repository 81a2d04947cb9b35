#include "reducer/localize/source/mutant_runner.h"

#include <stdlib.h>
#include <string.h>

#include <xxhash.h>

#include "core/base/clock.h"
#include "core/base/random.h"

enum { LEAST_BUILD_SECONDS = 600, BUILD_SLOWDOWN = 3 };

static uint64_t hash_string(const char *string, uint64_t seed) {
    return XXH3_64bits_withSeed(string, strlen(string), seed);
}

static bool restore(Bench *bench, Error *err) {
    const SourceFile *file = bench->changed;
    bench->changed = NULL;
    return !file || workspace_write(&bench->workspace, file->path, file->text, err);
}

bool bench_build_original(Bench *bench, Error *err) {
    /* Python takes a file of the same size and second for the one that it has compiled. */
    setenv("PYTHONDONTWRITEBYTECODE", "1", true);
    Arena scratch = {0};
    ProcessResult result;
    double start = clock_now();
    bool ok =
        restore(bench, err) && shell_run(&scratch, bench->build, (ProcessSpec){0}, &result, err) &&
        (process_succeeded(&result) || FAIL(err, "--build '%s': with no mutant, it ends with %s",
                                            bench->build, shell_describe(&scratch, &result)));
    if (bench->build_seconds <= 0)
        bench->build_seconds = MAX_OF(LEAST_BUILD_SECONDS, BUILD_SLOWDOWN * (clock_now() - start));
    arena_free(&scratch);
    return ok;
}

bool bench_resume(Bench *bench, const SourceList *sources, Error *err) {
    uint64_t setting = hash_string(bench->build, suite_hash(&bench->suite));
    LIST_EACH(file, sources) {
        setting = XXH3_64bits_withSeed(file->text.data, file->text.size, setting);
    }
    return journal_read(&bench->journal, setting, err);
}

static uint64_t key_of(const Experiment *experiment) {
    uint64_t key = hash_string(experiment->file->path, experiment->spares_passing);
    LIST_EACH(edit, &experiment->edits) {
        key = hash_string(edit->text, random_mix(random_mix(key, edit->start), edit->end));
    }
    return key;
}

const Trial *bench_recall(const Bench *bench, const Experiment *experiment) {
    return journal_find(&bench->journal, key_of(experiment));
}

static const char *describe(Arena *arena, const SourceFile *file, const MutantList *edits) {
    uint32_t line = 1;
    for (uint32_t i = 0; i < edits->items->start; i++)
        line += file->text.data[i] == '\n';
    return arena_printf(arena, "%s:%u: %s", file->path, line,
                        edits->count == 1
                            ? mutant_describe(arena, file->text, edits->items)
                            : arena_printf(arena, "%u lines from here on", edits->count));
}

static bool build_and_test(Bench *bench, Arena *arena, bool spares_passing, Trial *trial,
                           Error *err) {
    ProcessResult result;
    if (!shell_run(arena, bench->build, (ProcessSpec){.wall_seconds = bench->build_seconds},
                   &result, err))
        return false;
    *trial = (Trial){process_succeeded(&result), result.end == PROCESS_OVER_WALL,
                     .build_seconds = result.cpu_seconds};
    double before = process_tool_seconds();
    if (trial->was_built && !suite_run(&bench->suite, spares_passing, trial, err))
        return false;
    trial->test_seconds = process_tool_seconds() - before;
    return true;
}

bool bench_try(Bench *bench, const Experiment *experiment, Trial *trial, Error *err) {
    const SourceFile *file = experiment->file;
    const MutantList *edits = &experiment->edits;
    if (bench->changed != file && !restore(bench, err))
        return false;
    bench->changed = file;
    Arena scratch = {0};
    bool ok = workspace_write(&bench->workspace, file->path,
                              mutants_apply(&scratch, file->text, edits), err) &&
              build_and_test(bench, &scratch, experiment->spares_passing, trial, err) &&
              journal_add(&bench->journal, key_of(experiment), describe(&scratch, file, edits),
                          trial, err);
    arena_free(&scratch);
    return ok;
}

bool bench_confirm_original(Bench *bench, Error *err) {
    Trial trial = {0};
    return !bench->changed ||
           (bench_build_original(bench, err) && suite_run(&bench->suite, true, &trial, err) &&
            (!trial.changed ||
             FAIL(err, "the failing test has changed although the source is as it was: it is "
                       "not deterministic, or --build misses a dependency")));
}
