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

static bool restore(MutantRunner *runner, Error *err) {
    const SourceFile *file = runner->changed;
    runner->changed = NULL;
    return !file || workspace_write(&runner->workspace, file->path, file->text, err);
}

bool mutant_runner_build_original(MutantRunner *runner, Error *err) {
    /* Python takes a file of the same size and second for the one that it has compiled. */
    setenv("PYTHONDONTWRITEBYTECODE", "1", true);
    Arena scratch = {0};
    ProcessResult result;
    double start = clock_now();
    bool ok =
        restore(runner, err) &&
        shell_run(&scratch, runner->build, (ProcessSpec){0}, &result, err) &&
        (process_succeeded(&result) || FAIL(err, "--build '%s': with no mutant, it ends with %s",
                                            runner->build, shell_describe(&scratch, &result)));
    if (runner->build_seconds <= 0)
        runner->build_seconds = MAX_OF(LEAST_BUILD_SECONDS, BUILD_SLOWDOWN * (clock_now() - start));
    arena_free(&scratch);
    return ok;
}

bool mutant_runner_resume(MutantRunner *runner, const SourceList *sources, Error *err) {
    uint64_t setting = hash_string(runner->build, suite_hash(&runner->suite));
    LIST_EACH(file, sources) {
        setting = XXH3_64bits_withSeed(file->text.data, file->text.size, setting);
    }
    return journal_read(&runner->journal, setting, err);
}

static uint64_t key_of(const Mutation *mutation) {
    uint64_t key = hash_string(mutation->file->path, mutation->spares_passing);
    LIST_EACH(edit, &mutation->edits) {
        key = hash_string(edit->text, random_mix(random_mix(key, edit->start), edit->end));
    }
    return key;
}

const MutantTrial *mutant_runner_recall(const MutantRunner *runner, const Mutation *mutation) {
    return journal_find(&runner->journal, key_of(mutation));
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

static bool build_and_test(MutantRunner *runner, Arena *arena, bool spares_passing,
                           MutantTrial *trial, Error *err) {
    ProcessResult result;
    if (!shell_run(arena, runner->build, (ProcessSpec){.wall_seconds = runner->build_seconds},
                   &result, err))
        return false;
    *trial = (MutantTrial){process_succeeded(&result), result.end == PROCESS_OVER_WALL,
                           .build_seconds = result.cpu_seconds};
    double before = process_tool_seconds();
    if (trial->was_built && !suite_run(&runner->suite, spares_passing, trial, err))
        return false;
    trial->test_seconds = process_tool_seconds() - before;
    return true;
}

bool mutant_runner_try(MutantRunner *runner, const Mutation *mutation, MutantTrial *trial,
                       Error *err) {
    const SourceFile *file = mutation->file;
    const MutantList *edits = &mutation->edits;
    if (runner->changed != file && !restore(runner, err))
        return false;
    runner->changed = file;
    Arena scratch = {0};
    bool ok = workspace_write(&runner->workspace, file->path,
                              mutants_apply(&scratch, file->text, edits), err) &&
              build_and_test(runner, &scratch, mutation->spares_passing, trial, err) &&
              journal_add(&runner->journal, key_of(mutation), describe(&scratch, file, edits),
                          trial, err);
    arena_free(&scratch);
    return ok;
}

bool mutant_runner_confirm_original(MutantRunner *runner, Error *err) {
    MutantTrial trial = {0};
    return !runner->changed ||
           (mutant_runner_build_original(runner, err) &&
            suite_run(&runner->suite, true, &trial, err) &&
            (!trial.changed ||
             FAIL(err, "the failing test has changed although the source is as it was: it is "
                       "not deterministic, or --build misses a dependency")));
}
