#include "cli/localize_source.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <xxhash.h>

#include "cli/suspects.h"
#include "core/base/clock.h"
#include "core/base/file.h"
#include "core/base/stop.h"
#include "core/base/terminal.h"
#include "reducer/localize/source/lcov.h"
#include "reducer/localize/source/mutant_runner.h"
#include "reducer/localize/source/search.h"

enum { DEFAULT_SECONDS = 3600, DEFAULT_TOP = 10, QUIET_SECONDS = 10 };

static unsigned find_name(const char *const *names, unsigned count, const char *name) {
    unsigned index = 0;
    while (index < count && !string_equal(names[index], name))
        index++;
    return index;
}

static bool option_formula(UNUSED Arena *arena, UNUSED const Option *option, const char *value,
                           void *field, Error *err) {
    return (*(Formula *)field = find_name(formula_names, FORMULA_COUNT, value)) < FORMULA_COUNT ||
           FAIL(err, "--rank takes muse or metallaxis, not '%s'", value);
}

static bool option_isolation(UNUSED Arena *arena, UNUSED const Option *option, const char *value,
                             void *field, Error *err) {
    return (*(Isolation *)field = find_name(isolation_names, ISOLATION_COUNT, value)) <
               ISOLATION_COUNT ||
           FAIL(err, "--isolation takes auto, overlay, bind or copy, not '%s'", value);
}

#define AT(member) offsetof(SourceSettings, member)
const Option source_options[] = {
    {"--source", 0, "PATH...", option_strings, AT(paths),
     "rank the lines of these files and folders, by mutating them"},
    {"--build", 0, "COMMAND", option_string, AT(build), "rebuilds the compiler"},
    {"--fail", 0, "COMMAND", option_strings, AT(failing), "a test that fails; may be repeated"},
    {"--pass", 0, "COMMAND", option_strings, AT(passing), "a test that passes; may be repeated"},
    {"--coverage", 0, "FILE", option_strings, AT(coverage),
     "lcov file of a failing test; may be repeated"},
    {"--pass-coverage", 0, "FILE", option_strings, AT(passing_coverage),
     "lcov file of passing tests; may be repeated"},
    {"--time", 0, "TIME", option_seconds, AT(seconds), "start no mutant after this long (1h)"},
    {"--cpu-time", 0, "TIME", option_seconds, AT(cpu_seconds),
     "stop at this much in mutants' builds and tests, across resumes"},
    {"--mutants", 0, "N", option_count, AT(most_mutants), "stop at this many, across resumes"},
    {"--build-timeout", 0, "TIME", option_seconds, AT(build_seconds),
     "for a mutant's build (10m, or three times the first build)"},
    {"--rank", 0, "FORMULA", option_formula, AT(formula), "muse (the default) or metallaxis"},
    {"--top", 0, "N", option_count, AT(top), "lines in the table (10)"},
    {"--output", 'o', "DIR", option_string, AT(folder),
     "for the trials and the private tree (in ~/.cache/lanesmith)"},
    {"--isolation", 0, "HOW", option_isolation, AT(isolation),
     "of the private tree: auto, overlay, bind or copy"},
    {NULL},
};

bool source_settings_given(const SourceSettings *settings) {
    return settings->paths.count || settings->failing.count || settings->passing.count ||
           settings->build || settings->coverage.count || settings->passing_coverage.count ||
           settings->folder || settings->seconds > 0 || settings->cpu_seconds > 0 ||
           settings->build_seconds > 0 || settings->most_mutants || settings->top ||
           settings->formula || settings->isolation;
}

typedef struct Session {
    Arena *arena;
    const SourceSettings *settings;
    ExamineSettings examine;
    const char *file, *tree;
    SourceList sources;
    Examination examination;
    Bench bench;
    SourceReport report;
} Session;

static bool check_usage(const Session *session, Error *err) {
    const SourceSettings *settings = session->settings;
    if (!settings->paths.count || !settings->build)
        return FAIL(err, "ranking source lines needs both --source PATH and --build COMMAND");
    if (!session->file && !settings->failing.count)
        return FAIL(err, "give a failing test: a FILE before --source, or --fail COMMAND");
    if (session->file && (session->examine.judge.targets.count != 1 ||
                          !session->examine.judge.targets.items->location))
        return FAIL(err, "give one target, with the folder of the compiler that --build builds, "
                         "as in -t amdgpu@build/bin");
    return settings->coverage.count || !settings->passing_coverage.count ||
           FAIL(err, "--pass-coverage needs --coverage");
}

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

static bool load_coverage(Session *session, const StringList *paths, Reach tests, Error *err) {
    LIST_EACH(path, paths) {
        if (!lcov_read(session->arena, *path, tests, &session->sources, err))
            return false;
    }
    return true;
}

static bool load_inputs(Session *session, Error *err) {
    Arena *arena = session->arena;
    const SourceSettings *settings = session->settings;
    session->tree = resolve(arena, ".");
    return sources_load(arena, session->tree, &settings->paths, &session->sources, err) &&
           load_coverage(session, &settings->coverage, REACH_FAILING, err) &&
           load_coverage(session, &settings->passing_coverage, REACH_PASSING, err) &&
           (!session->file ||
            input_load(arena, session->file, &session->examine.input, &session->examine.judge,
                       &session->examination.input, err));
}

static const char *default_folder(const Session *session) {
    const char *cache = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
    if (!cache || !*cache)
        cache = home && *home ? path_join(session->arena, home, ".cache") : "/var/tmp";
    return arena_printf(session->arena, "%s/lanesmith/localize/%s-%08" PRIx32, cache,
                        path_name(session->tree),
                        (uint32_t)XXH3_64bits(session->tree, strlen(session->tree)));
}

/* Such a command would build or test the user's tree instead of the copy. */
static bool check_commands_are_relative(const Session *session, Error *err) {
    const SourceSettings *settings = session->settings;
    const char *build = settings->build;
    const StringList lists[] = {{&build, 1, 1}, settings->failing, settings->passing};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        LIST_EACH(command, &lists[i]) {
            if (strstr(*command, session->tree))
                return FAIL(err, "'%s' names %s, but runs in a copy of it; use relative paths",
                            *command, session->tree);
        }
    }
    return true;
}

static bool open_workspace(Session *session, Error *err) {
    const SourceSettings *settings = session->settings;
    Workspace *workspace = &session->bench.workspace;
    const char *folder =
        resolve(session->arena, settings->folder ? settings->folder : default_folder(session));
    if (path_within(session->tree, folder))
        return FAIL(err, "%s is inside %s, which is never written; give an -o outside it", folder,
                    session->tree);
    if (!folder_create(folder, err) ||
        !journal_lock(session->arena, folder, &session->bench.journal, err) ||
        !workspace_open(session->arena, session->tree, folder, settings->isolation, workspace, err))
        return false;
    fprintf(stderr, "Building in a private %s of %s\n",
            workspace->isolation == ISOLATION_OVERLAY ? "overlay" : "copy", session->tree);
    return workspace->is_mounted || check_commands_are_relative(session, err);
}

static bool aim_at_workspace(Session *session, Error *err) {
    Target *target = session->examine.judge.targets.items;
    const char *root = session->bench.workspace.root;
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

static bool add_kernel_tests(Session *session, Error *err) {
    Arena *arena = session->arena;
    const Bug *bug = &session->examination.bug;
    Culprit culprit;
    if (!aim_at_workspace(session, err) ||
        !examine_input(arena, &session->examine, &session->examination, err) ||
        !culprit_of_fault(bug, arena, &culprit, err))
        return false;
    if (culprit.pass)
        fprintf(stderr, "The culprit is %s; files that it suggests: %u\n",
                culprit_name(arena, &culprit), sources_suggest(&session->sources, culprit.pass));
    return suite_add_fault(arena, &session->bench.suite, bug, err);
}

static bool prepare(Session *session, Error *err) {
    const SourceSettings *settings = session->settings;
    Bench *bench = &session->bench;
    double limit = session->examine.judge.options.run_seconds;
    if (!check_usage(session, err) || !load_inputs(session, err) || !open_workspace(session, err) ||
        !bench_build_original(bench, err) ||
        !suite_add_commands(session->arena, &bench->suite, &settings->failing, false, limit, err) ||
        !suite_add_commands(session->arena, &bench->suite, &settings->passing, true, limit, err) ||
        (session->file && !add_kernel_tests(session, err)) ||
        !bench_resume(bench, &session->sources, err))
        return false;
    TestCounts tests = session->report.tests = suite_counts(&bench->suite);
    fprintf(stderr, "Files: %u. Tests: %u failing, %u passing%s. Trials are kept in %s\n",
            session->sources.count, tests.failing, tests.passing,
            tests.passing ? "" : " (without --pass, most lines will tie)", bench->journal.path);
    return true;
}

/* On a terminal, one line is redrawn. */
static void show_progress(const SourceReport *report, const Experiment *next, double seconds,
                          double *shown_at) {
    bool is_terminal = isatty(STDERR_FILENO);
    if (!is_terminal && seconds - *shown_at < QUIET_SECONDS)
        return;
    *shown_at = seconds;
    if (is_terminal)
        terminal_erase_lines(0);
    fprintf(stderr, "%5.0fs  %u mutants, %u repairs; now %.40s%s", seconds, report->mutants,
            report->repairs, path_name(next->file->path), is_terminal ? "" : "\n");
}

static bool is_spent(const SourceSettings *settings, const SourceReport *report) {
    return (settings->most_mutants && report->mutants >= settings->most_mutants) ||
           (settings->cpu_seconds > 0 && report->seconds >= settings->cpu_seconds);
}

static bool run_search(Session *session, Search *search, Error *err) {
    const SourceSettings *settings = session->settings;
    SourceReport *report = &session->report;
    double start = clock_now(), shown_at = 0;
    double seconds = settings->seconds > 0 ? settings->seconds : DEFAULT_SECONDS;
    Experiment next;
    while (search_next(search, &next)) {
        const Trial *known = bench_recall(&session->bench, &next);
        if (is_spent(settings, report) || (!known && clock_now() - start > seconds))
            return true;
        Trial trial = known ? *known : (Trial){0};
        if (!known) {
            show_progress(report, &next, clock_now() - start, &shown_at);
            if (!bench_try(&session->bench, &next, &trial, err))
                return false;
        }
        search_learn(search, &trial);
        source_report_count(report, &trial, known != NULL);
    }
    report->is_complete = true;
    return true;
}

static ExitStatus run_session(Session *session, bool json, Error *err) {
    const SourceSettings *settings = session->settings;
    SourceReport *report = &session->report;
    if (!prepare(session, err))
        return STATUS_ERROR;
    Search *search = search_start(session->arena, &session->sources, report->tests);
    bool ok = run_search(session, search, err) && bench_confirm_original(&session->bench, err);
    if (isatty(STDERR_FILENO))
        terminal_erase_lines(0);
    if (!ok && !stop_requested())
        return STATUS_ERROR;
    report->formula = settings->formula;
    report->suspects =
        suspects_rank(session->arena, search_attempts(search), report->tests, settings->formula);
    if (json)
        source_report_print_json(session->arena, report);
    else
        source_report_print(session->arena, report, settings->top ? settings->top : DEFAULT_TOP);
    return ok && report->suspects.count ? STATUS_DONE : STATUS_UNDECIDED;
}

ExitStatus localize_source(Arena *arena, const SourceSettings *settings,
                           const ExamineSettings *examine, const char *file, bool json,
                           Error *err) {
    Session session = {arena, settings, *examine, file,
                       .bench = {settings->build, settings->build_seconds}};
    stop_catch_signals();
    ExitStatus status = run_session(&session, json, err);
    judge_pool_close(&session.examination.pool);
    workspace_close(&session.bench.workspace);
    journal_close(&session.bench.journal);
    return status;
}
