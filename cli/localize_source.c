#include "cli/localize_source.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "cli/operand.h"
#include "cli/targets.h"
#include "core/base/file.h"
#include "core/base/stop.h"
#include "core/base/terminal.h"
#include "oracle/judge/result_json.h"

enum { DEFAULT_TOP = 10, QUIET_SECONDS = 10 };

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

#define AT(member) offsetof(SourceSettings, options.member)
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
    {"--top", 0, "N", option_count, offsetof(SourceSettings, top), "lines in the table (10)"},
    {"--output", 'o', "DIR", option_string, AT(folder),
     "for the trials and the private tree (in ~/.cache/lanesmith)"},
    {"--isolation", 0, "HOW", option_isolation, AT(isolation),
     "of the private tree: auto, overlay, bind or copy"},
    {NULL},
};

bool source_settings_given(const SourceSettings *settings) {
    const SourceOptions *options = &settings->options;
    return options->paths.count || options->failing.count || options->passing.count ||
           options->build || options->coverage.count || options->passing_coverage.count ||
           options->folder || options->seconds > 0 || options->cpu_seconds > 0 ||
           options->build_seconds > 0 || options->most_mutants || settings->top ||
           options->formula || options->isolation;
}

static bool check_usage(const SourceOptions *options, const JudgeSettings *judges, const char *file,
                        Error *err) {
    if (!options->paths.count || !options->build)
        return FAIL(err, "ranking source lines needs both --source PATH and --build COMMAND");
    if (!file && !options->failing.count)
        return FAIL(err, "give a failing test: a FILE before --source, or --fail COMMAND");
    if (file && (judges->targets.count != 1 || !judges->targets.items->location))
        return FAIL(err, "give one target, with the folder of the compiler that --build builds, "
                         "as in -t amdgpu@build/bin");
    return options->coverage.count || !options->passing_coverage.count ||
           FAIL(err, "--pass-coverage needs --coverage");
}

static void print_line(const char *line) {
    fprintf(stderr, "%s\n", line);
}

/* On a terminal, one line is redrawn. */
static void show_progress(void *context, const SourceReport *report, const SourceFile *next,
                          double seconds) {
    double *shown_at = context;
    bool is_terminal = isatty(STDERR_FILENO);
    if (!is_terminal && seconds - *shown_at < QUIET_SECONDS)
        return;
    *shown_at = seconds;
    if (is_terminal)
        terminal_erase_lines(0);
    fprintf(stderr, "%5.0fs  %u mutants, %u repairs; now %.40s%s", seconds, report->mutants,
            report->repairs, path_name(next->path), is_terminal ? "" : "\n");
}

static const char *place_of(Arena *arena, const TestedMutant *attempt) {
    return arena_printf(arena, "%s:%u", attempt->file->path, attempt->line);
}

static const char *mutant_of(Arena *arena, const TestedMutant *attempt) {
    return mutant_describe(arena, attempt->file->text, &attempt->mutant);
}

static void print_table(Arena *arena, const RankedLine *ranked, uint32_t count) {
    int width = 0;
    for (uint32_t i = 0; i < count; i++)
        width = MAX_OF(width, (int)strlen(place_of(arena, &ranked[i].best)));
    printf("Rank   MUSE  Metallaxis  %-*s  Effect   Breaks  Mutant\n", width, "Line");
    for (uint32_t i = 0; i < count; i++) {
        const TestedMutant *best = &ranked[i].best;
        printf("%4u  %5.2f  %10.2f  %-*s  %-7s  %-6s  %s\n", i + 1, ranked[i].scores[FORMULA_MUSE],
               ranked[i].scores[FORMULA_METALLAXIS], width, place_of(arena, best),
               best->trial.repaired ? "repairs" : "changes",
               arena_printf(arena, "%u/%u", best->trial.broken, best->trial.sampled),
               mutant_of(arena, best));
    }
}

static void print_text(Arena *arena, const SourceReport *report, uint32_t top) {
    if (report->ranked.count)
        print_table(arena, report->ranked.items, MIN_OF(top, report->ranked.count));
    else
        puts("No mutant of a line changed a failing test. Check that --build rebuilds what the "
             "tests run.");
    printf("\n%u mutants: %u repaired a failing test, %u did not build, %u hung. %s\n",
           report->mutants, report->repairs, report->unbuilt, report->hung,
           report->is_complete ? "None is left." : "More are left; a rerun carries on.");
}

static json_t *suspect_json(Arena *arena, const RankedLine *ranked_line, Formula formula) {
    const TestedMutant *best = &ranked_line->best;
    const Mutant *mutant = &best->mutant;
    return json_pack(
        "{s:o, s:i, s:f, s:o, s:f, s:f, s:i, s:i, s:i, s:i, s:{s:I, s:I, s:o}}", "file",
        json_text(best->file->path), "line", (int)best->line, "score", ranked_line->scores[formula],
        "mutant", json_text(mutant_of(arena, best)), "muse", ranked_line->scores[FORMULA_MUSE],
        "metallaxis", ranked_line->scores[FORMULA_METALLAXIS], "mutants", (int)ranked_line->mutants,
        "repaired", (int)best->trial.repaired, "broken", (int)best->trial.broken, "sampled",
        (int)best->trial.sampled, "edit", "start", (json_int_t)mutant->start, "end",
        (json_int_t)mutant->end, "text", json_text(mutant->text));
}

static void print_json(Arena *arena, const SourceReport *report) {
    json_t *lines = json_array();
    LIST_EACH(ranked_line, &report->ranked) {
        json_array_append_new(lines, suspect_json(arena, ranked_line, report->formula));
    }
    json_print_line(
        json_pack("{s:i, s:s, s:{s:i, s:i}, s:{s:i, s:i, s:i, s:i, s:i}, s:f, s:b, s:o}", "format",
                  RESULT_FORMAT, "rank", formula_names[report->formula], "tests", "failing",
                  (int)report->tests.failing, "passing", (int)report->tests.passing, "mutants",
                  "tried", (int)report->mutants, "resumed", (int)report->resumed, "unbuilt",
                  (int)report->unbuilt, "hung", (int)report->hung, "repairs", (int)report->repairs,
                  "cpu_seconds", report->seconds, "complete", report->is_complete, "lines", lines),
        stdout);
}

static ExitStatus search_and_print(SourceSession *session, uint32_t top, bool json, Error *err) {
    const SourceReport *report = &session->report;
    bool ok = source_session_search(session, err);
    if (isatty(STDERR_FILENO))
        terminal_erase_lines(0);
    if (!ok && !stop_requested())
        return STATUS_ERROR;
    if (json)
        print_json(session->arena, report);
    else
        print_text(session->arena, report, top ? top : DEFAULT_TOP);
    return ok && report->ranked.count ? STATUS_DONE : STATUS_UNDECIDED;
}

ExitStatus localize_source(Arena *arena, const SourceSettings *settings,
                           const JudgeSettings *judges, const InputOptions *input, const char *file,
                           bool json, Error *err) {
    stop_catch_signals();
    if (!check_usage(&settings->options, judges, file, err))
        return STATUS_ERROR;
    double shown_at = 0;
    SourceOptions options = settings->options;
    options.test_seconds = judges->options.run_seconds;
    options.announce = print_line;
    options.progress = show_progress;
    options.context = &shown_at;
    JudgePool pool = judge_pool_with_warnings();
    FailingKernel kernel = {.judges = *judges, .pool = &pool};
    SourceSession session;
    ExitStatus status = STATUS_ERROR;
    if (source_session_open(arena, &options, &session, err) &&
        (!file || operand_load_first(arena, file, input, judges, &kernel.input, err)) &&
        source_session_prepare(&session, file ? &kernel : NULL, err))
        status = search_and_print(&session, settings->top, json, err);
    judge_pool_close(&pool);
    source_session_close(&session);
    return status;
}
