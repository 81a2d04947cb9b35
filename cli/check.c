#include <stdio.h>
#include <string.h>

#include "campaign/store/finding_input.h"
#include "campaign/triage/kernel_folder.h"
#include "cli/operand.h"
#include "cli/result_table.h"
#include "cli/results.h"
#include "cli/targets.h"
#include "oracle/check/prefetch.h"

typedef enum Bisect { BISECT_OFF, BISECT_FOR_BREAKAGE, BISECT_FOR_FIX } Bisect;

typedef struct Expectation {
    Verdict verdict;
    bool given;
} Expectation;

typedef struct CheckSettings {
    JudgeSettings judge;
    InputOptions input;
    Expectation expect;
    Bisect bisect;
    uint32_t repeat;
    bool json;
} CheckSettings;

static bool option_expect(Arena *arena, UNUSED const Option *option, const char *value, void *field,
                          Error *err) {
    Expectation *expect = field;
    expect->given = true;
    if (verdict_parse(value, &expect->verdict))
        return true;
    const char *names = verdict_name(0);
    for (Verdict verdict = 1; verdict < VERDICT_COUNT; verdict++)
        names = arena_printf(arena, "%s, %s", names, verdict_name(verdict));
    return FAIL(err, "--expect takes one of %s; not '%s'", names, value);
}

static bool option_bisect(UNUSED Arena *arena, UNUSED const Option *option, const char *value,
                          void *field, Error *err) {
    *(Bisect *)field = value ? BISECT_FOR_FIX : BISECT_FOR_BREAKAGE;
    return !value || string_equal(value, "fixed") ||
           FAIL(err, "--bisect takes nothing or =fixed, not '%s'", value);
}

static const Option options[] = {
    {"--expect", 0, "VERDICT", option_expect, offsetof(CheckSettings, expect),
     "exit 0 exactly when every result is this verdict"},
    {"--bisect", 0, "[=fixed]", option_bisect, offsetof(CheckSettings, bisect),
     "exit as git bisect run wants; =fixed looks for the fix"},
    {"--repeat", 0, "N", option_count, offsetof(CheckSettings, repeat),
     "judge N times, and count the failures"},
    {"--json", 0, NULL, option_flag, offsetof(CheckSettings, json),
     "one JSON object per file, or per kernel of Markdown"},
    {NULL},
};

typedef struct Checker {
    const CheckSettings *settings;
    JudgePool pool;
    uint64_t results;
    /* Of the folder of kernels that is being checked. */
    const char *folder; /* NULL outside one */
    ResultTable table;
    uint32_t inapplicable, unread;
} Checker;

static void print_problem(const char *message) {
    fflush(stdout);
    fprintf(stderr, "lanesmith: %s\n", message);
}

static InputOptions input_options(const Checker *checker) {
    InputOptions settings = checker->settings->input;
    settings.own_kind_only = checker->folder;
    return settings;
}

static const char *row_name(const Checker *checker, const char *path) {
    const char *name = path + strlen(checker->folder);
    return name + (*name == '/');
}

/* What follows a newline in a name could pass for a result of its own. */
static const char *on_one_line(Arena *arena, const char *path) {
    char *line = arena_string(arena, path);
    for (char *at = line; (at = strchr(at, '\n'));)
        *at = '?';
    return line;
}

static void show(Checker *checker, Arena *arena, const KernelCheck *checked) {
    const TargetResultList *results = &checked->results;
    InputKernel named = checked->input;
    named.path = on_one_line(arena, named.path);
    if (named.line)
        named.path = arena_printf(arena, "%s:%u", named.path, named.line);
    if (checker->settings->json) {
        results_print_json(&checked->input, &results->items[0].judgement.expected, results);
    } else if (checker->folder) {
        result_table_add_row(&checker->table, row_name(checker, named.path), checked);
    } else {
        LIST_EACH(result, results) {
            result_print(&named, result);
        }
        results_print_notes(&named, results);
    }
}

static ExitStatus check_inputs(Checker *checker, Arena *arena, const LoadedFile *file) {
    const CheckSettings *settings = checker->settings;
    ExitStatus errors = file->problems.count ? STATUS_UNDECIDED : STATUS_DONE, found = STATUS_DONE;
    KernelCheckList all = {0};
    LIST_EACH(input, &file->inputs) {
        KernelCheck checked;
        Error err;
        if (kernel_check_run(arena, &checker->pool, &settings->judge, input, settings->repeat,
                             &checked, &err)) {
            LIST_PUSH(arena, &all, checked);
        } else {
            print_problem(err.message);
            errors = STATUS_ERROR;
        }
    }
    kernel_checks_sort(&all);
    LIST_EACH(checked, &all) {
        show(checker, arena, checked);
        checker->results += checked->results.count;
        found = status_worse(found, results_status(&checked->results));
    }
    LIST_EACH(problem, &file->problems) {
        print_problem(*problem);
    }
    if (!settings->expect.given || errors == STATUS_ERROR)
        return status_worse(errors, found);
    if (!kernel_checks_meet(&all, &settings->judge, settings->expect.verdict))
        return STATUS_BUG;
    return settings->expect.verdict == VERDICT_AGREE ? errors : STATUS_DONE;
}

static ExitStatus check_file(Checker *checker, Arena *arena, const char *path) {
    InputOptions settings = input_options(checker);
    LoadedFile file;
    Error err;
    if (!operand_load_all(arena, path, &settings, &checker->settings->judge, &file, &err)) {
        print_problem(err.message);
        checker->unread++;
        return checker->folder && !is_meant_as_kernel(arena, path) ? STATUS_UNDECIDED
                                                                   : STATUS_ERROR;
    }
    checker->inapplicable += !file.inputs.count;
    if (checker->folder && !file.inputs.count && !checker->settings->json)
        result_table_add_row(&checker->table, row_name(checker, on_one_line(arena, path)), NULL);
    return check_inputs(checker, arena, &file);
}

static ExitStatus check_folder(Checker *checker, Arena *arena, const char *folder);

static void prefetch(Checker *checker, const StringList *names) {
    Arena scratch = {0};
    InputPath *paths = ARENA_ARRAY(&scratch, InputPath, names->count);
    uint32_t count = 0;
    LIST_EACH(name, names) {
        if (input_path_resolve(&scratch, *name, &paths[count], &(Error){""}))
            count++;
    }
    InputOptions settings = input_options(checker);
    prefetch_inputs(&checker->pool, paths, count, &settings, &checker->settings->judge);
    arena_free(&scratch);
}

/* Each prints its own errors, so that one bad file does not cost the others. */
static ExitStatus check_paths(Checker *checker, const StringList *paths) {
    if (paths->count > 1)
        prefetch(checker, paths);
    ExitStatus worst = STATUS_DONE;
    LIST_EACH(path, paths) {
        Arena scratch = {0};
        bool is_table = !checker->folder && is_kernel_folder(&scratch, *path);
        worst =
            status_worse(worst, (is_table ? check_folder : check_file)(checker, &scratch, *path));
        arena_free(&scratch);
    }
    return worst;
}

static void print_unjudged(const Checker *checker, Arena *arena, const KernelFolder *contents) {
    LIST_EACH(path, &contents->skipped) {
        print_problem(arena_printf(arena,
                                   "%s is skipped: it may hold a kernel, but is no plain "
                                   "file of PTX, LLVM IR, CUDA or HIP",
                                   *path));
    }
    uint32_t unread = checker->unread + contents->skipped.count;
    if (unread || checker->inapplicable)
        print_problem(arena_printf(
            arena,
            "%s: %u of %u entries were not judged: %u could not be read, and %u are for "
            "other targets",
            checker->folder, unread + checker->inapplicable,
            contents->entries.count + contents->skipped.count, unread, checker->inapplicable));
}

static ExitStatus check_folder(Checker *checker, Arena *arena, const char *folder) {
    KernelFolder contents;
    Error err;
    if (!kernel_folder_scan(arena, folder, &contents, &err)) {
        print_problem(err.message);
        return STATUS_ERROR;
    }
    checker->folder = folder;
    checker->table = (ResultTable){0};
    checker->inapplicable = checker->unread = 0;
    LIST_EACH(target, &checker->settings->judge.targets) {
        checker->table.names_targets |= target->level_given;
    }
    ExitStatus worst = check_paths(checker, &contents.entries);
    result_table_finish(&checker->table);
    print_unjudged(checker, arena, &contents);
    checker->folder = NULL;
    return contents.skipped.count ? status_worse(worst, STATUS_UNDECIDED) : worst;
}

static ExitStatus status_for_bisect(ExitStatus status, Bisect bisect) {
    if (status != STATUS_DONE && status != STATUS_BUG)
        return STATUS_BISECT_SKIP;
    return (status == STATUS_DONE) == (bisect == BISECT_FOR_BREAKAGE) ? STATUS_DONE : STATUS_BUG;
}

static ExitStatus check(UNUSED Arena *arena, void *untyped, const StringList *paths, Error *err) {
    CheckSettings *settings = untyped;
    settings->input.never_infer = settings->expect.given;
    if (settings->bisect && settings->expect.given) {
        error_set(err, "--expect and --bisect each decide the exit status; give one");
        return STATUS_ERROR;
    }
    Checker checker = {settings, judge_pool_with_warnings()};
    ExitStatus worst = check_paths(&checker, paths);
    judge_pool_close(&checker.pool);
    if (worst == STATUS_DONE && !checker.results) {
        fputs("lanesmith: nothing was judged: no kernel here is for these targets\n", stderr);
        worst = STATUS_UNDECIDED;
    }
    return settings->bisect ? status_for_bisect(worst, settings->bisect) : worst;
}

/* git would take status 2 for a bad commit. */
static ExitStatus status_for_bad_usage(char *const *arguments) {
    for (; *arguments; arguments++)
        if (string_starts_with(*arguments, "--bisect"))
            return STATUS_BISECT_SKIP;
    return STATUS_ERROR;
}

const Command check_command = {
    .name = "check",
    .operands = "FILE...",
    .least_operands = 1,
    .most_operands = UINT32_MAX,
    .summary = "Compile and run kernels, and compare them with the reference.",
    .notes = "FILE may be a finding's folder. A campaign's folder, or one like crashes/, gives a "
             "table.\n"
             "With no --arg, here or in the file, launches are inferred and searched.\n"
             "Exit status: 0 all agree, 1 a compiler's fault, 2 bad input or a missing tool, 3 "
             "undecided.",
    .example =
        "lanesmith check kernel.ptx -t ptxas:sm_90:O3 --block 32 --arg u32x32=rand:1 --arg u32x32",
    .groups = {{judge_options, offsetof(CheckSettings, judge)},
               {launch_options, offsetof(CheckSettings, input)},
               {options, 0}},
    .settings_size = sizeof(CheckSettings),
    .run = check,
    .status_for_bad_usage = status_for_bad_usage,
};
