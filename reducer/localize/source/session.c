#include "reducer/localize/source/session.h"

#include <assert.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

#include "core/base/clock.h"
#include "core/base/file.h"
#include "reducer/localize/bisect/culprit.h"
#include "reducer/localize/source/lcov.h"

enum { DEFAULT_SECONDS = 3600 };

/* Absolute and without links, as far as it exists. */
static const char *resolve(Arena *arena, const char *path) {
    char *real = realpath(path, NULL);
    const char *folder = path_folder(arena, path);
    const char *resolved = real ? arena_string(arena, real)
                           : string_equal(folder, path)
                               ? path
                               : path_join(arena, resolve(arena, folder), path_name(path));
    free(real);
    return resolved;
}

static bool load_coverage(SourceSession *session, const StringList *paths, LineCoverage tests,
                          Error *err) {
    LIST_EACH(path, paths) {
        if (!lcov_read(session->arena, *path, tests, &session->sources, err))
            return false;
    }
    return true;
}

bool source_session_open(Arena *arena, const SourceOptions *options, SourceSession *session,
                         Error *err) {
    assert(options->build && options->announce && options->progress);
    *session = (SourceSession){.arena = arena,
                               .options = *options,
                               .tree = resolve(arena, "."),
                               .runner = {options->build, options->build_seconds},
                               .report.formula = options->formula};
    return sources_load(arena, session->tree, &options->paths, &session->sources, err) &&
           load_coverage(session, &options->coverage, COVERAGE_FAILING, err) &&
           load_coverage(session, &options->passing_coverage, COVERAGE_PASSING, err);
}

static const char *default_folder(const SourceSession *session) {
    const char *cache = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
    if (!cache || !*cache)
        cache = home && *home ? path_join(session->arena, home, ".cache") : "/var/tmp";
    return arena_printf(session->arena, "%s/lanesmith/localize/%s-%08" PRIx32, cache,
                        path_name(session->tree),
                        (uint32_t)XXH3_64bits(session->tree, strlen(session->tree)));
}

/* Such a command would build or test the user's tree instead of the copy. */
static bool check_commands_are_relative(const SourceSession *session, Error *err) {
    const SourceOptions *options = &session->options;
    const char *build = options->build;
    const StringList lists[] = {{&build, 1, 1}, options->failing, options->passing};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        LIST_EACH(command, &lists[i]) {
            if (strstr(*command, session->tree))
                return FAIL(err, "'%s' names %s, but runs in a copy of it; use relative paths",
                            *command, session->tree);
        }
    }
    return true;
}

static bool open_workspace(SourceSession *session, Error *err) {
    const SourceOptions *options = &session->options;
    Workspace *workspace = &session->runner.workspace;
    const char *folder =
        resolve(session->arena, options->folder ? options->folder : default_folder(session));
    if (path_within(session->tree, folder))
        return FAIL(err, "%s is inside %s, which is never written; give an -o outside it", folder,
                    session->tree);
    if (!folder_create(folder, err) ||
        !journal_lock(session->arena, folder, &session->runner.journal, err) ||
        !workspace_open(session->arena, session->tree, folder, options->isolation, workspace, err))
        return false;
    options->announce(arena_printf(session->arena, "Building in a private %s of %s",
                                   workspace->isolation == ISOLATION_OVERLAY ? "overlay" : "copy",
                                   session->tree));
    return workspace->is_mounted || check_commands_are_relative(session, err);
}

/* Makes the target use the compiler that is built in the workspace. */
static bool move_into_workspace(const SourceSession *session, Target *target, Error *err) {
    const char *root = session->runner.workspace.root;
    const char *location = resolve(session->arena, target->location);
    const char *inside = path_within(root, location);
    inside = inside ? inside : path_within(session->tree, location);
    if (!inside)
        return FAIL(err,
                    "%s is outside %s; run this in a folder that holds both the source and "
                    "the build",
                    target->location, session->tree);
    target->location = path_join(session->arena, root, inside);
    return true;
}

static bool add_kernel_tests(SourceSession *session, const FailingKernel *kernel, Error *err) {
    Arena *arena = session->arena;
    assert(kernel->judges.targets.count == 1 && kernel->judges.targets.items->location);
    Target *target = ARENA_NEW(arena, Target);
    *target = kernel->judges.targets.items[0];
    JudgeSettings judges = kernel->judges;
    judges.targets = (TargetList){target, 1, 1};
    InputBug *found = ARENA_NEW(arena, InputBug);
    found->input = kernel->input;
    Culprit culprit;
    if (!move_into_workspace(session, target, err) ||
        !input_bug_open(arena, kernel->pool, &judges, found, err) ||
        !culprit_of_bug(&found->bug, arena, &culprit, err))
        return false;
    if (culprit.pass)
        session->options.announce(arena_printf(
            arena, "The culprit is %s; files that it suggests: %u", culprit_name(arena, &culprit),
            sources_suggest(&session->sources, culprit.pass)));
    return suite_add_bug(arena, &session->runner.suite, &found->bug, err);
}

bool source_session_prepare(SourceSession *session, const FailingKernel *kernel, Error *err) {
    Arena *arena = session->arena;
    const SourceOptions *options = &session->options;
    MutantRunner *runner = &session->runner;
    double limit = options->test_seconds;
    assert(kernel || options->failing.count);
    if (!open_workspace(session, err) || !mutant_runner_build_original(runner, err) ||
        !suite_add_commands(arena, &runner->suite, &options->failing, false, limit, err) ||
        !suite_add_commands(arena, &runner->suite, &options->passing, true, limit, err) ||
        (kernel && !add_kernel_tests(session, kernel, err)) ||
        !mutant_runner_resume(runner, &session->sources, err))
        return false;
    TestCounts tests = session->report.tests = suite_counts(&runner->suite);
    options->announce(arena_printf(
        arena, "Files: %u. Tests: %u failing, %u passing%s. Trials are kept in %s",
        session->sources.count, tests.failing, tests.passing,
        tests.passing ? "" : " (without --pass, most lines will tie)", runner->journal.path));
    return true;
}

static void count_trial(SourceReport *report, const MutantTrial *trial, bool is_resumed) {
    report->mutants++;
    report->resumed += is_resumed;
    report->unbuilt += !trial->was_built && !trial->has_hung;
    report->hung += trial->has_hung;
    report->repairs += trial->repaired > 0;
    report->seconds += trial->build_seconds + trial->test_seconds;
}

static bool has_reached_limit(const SourceOptions *options, const SourceReport *report) {
    return (options->most_mutants && report->mutants >= options->most_mutants) ||
           (options->cpu_seconds > 0 && report->seconds >= options->cpu_seconds);
}

static bool run_search(SourceSession *session, Search *search, Error *err) {
    const SourceOptions *options = &session->options;
    SourceReport *report = &session->report;
    double start = clock_now();
    double seconds = options->seconds > 0 ? options->seconds : DEFAULT_SECONDS;
    Mutation next;
    while (search_next(search, &next)) {
        const MutantTrial *known = mutant_runner_recall(&session->runner, &next);
        if (has_reached_limit(options, report) || (!known && clock_now() - start > seconds))
            return true;
        MutantTrial trial = known ? *known : (MutantTrial){0};
        if (!known) {
            options->progress(options->context, report, next.file, clock_now() - start);
            if (!mutant_runner_try(&session->runner, &next, &trial, err))
                return false;
        }
        search_record(search, &trial);
        count_trial(report, &trial, known != NULL);
    }
    report->is_complete = true;
    return true;
}

bool source_session_search(SourceSession *session, Error *err) {
    SourceReport *report = &session->report;
    Search *search = search_start(session->arena, &session->sources, report->tests);
    bool ok =
        run_search(session, search, err) && mutant_runner_confirm_original(&session->runner, err);
    report->ranked =
        rank_lines(session->arena, search_tested_mutants(search), report->tests, report->formula);
    return ok;
}

void source_session_close(SourceSession *session) {
    workspace_close(&session->runner.workspace);
    journal_close(&session->runner.journal);
}
