#include <stdio.h>

#include "cli/anticipate.h"
#include "cli/collection.h"

typedef enum Bisect { BISECT_OFF, BISECT_FOR_BREAKAGE, BISECT_FOR_FIX } Bisect;

typedef struct Expectation {
    Verdict verdict;
    bool given;
} Expectation;

typedef struct CheckSettings {
    JudgeSettings judge;
    InputSettings input;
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
    {"--json", 0, NULL, option_flag, offsetof(CheckSettings, json), "one JSON object per file"},
    {NULL},
};

static ExitStatus status_for_expectation(const ResultList *results, Verdict expected) {
    LIST_EACH(result, results) {
        if (result->judgement.verdict != expected)
            return STATUS_COMPILER_FAULT;
    }
    return STATUS_DONE;
}

typedef struct Checker {
    const CheckSettings *settings;
    JudgePool pool;
    const char *folder; /* the collection in hand, or NULL */
    ResultTable table;
    uint64_t results;
} Checker;

/* In a collection, a target applies to the entries of its own kind. */
static bool choose_judges(const Checker *checker, Arena *arena, const Input *input,
                          JudgeSettings *chosen) {
    const TargetList *given = &checker->settings->judge.targets;
    *chosen = checker->settings->judge;
    chosen->targets = (TargetList){0};
    LIST_EACH(target, given) {
        if (!checker->folder || target->kind == input->target.kind)
            LIST_PUSH(arena, &chosen->targets, *target);
    }
    return chosen->targets.count || !given->count;
}

static ExitStatus check_input(Checker *checker, Arena *arena, const char *path, Error *err) {
    const CheckSettings *settings = checker->settings;
    Input input;
    JudgeSettings judges;
    ResultList results = {0};
    if (!input_load(arena, path, &settings->input, &settings->judge, &input, err))
        return STATUS_ERROR;
    if (choose_judges(checker, arena, &input, &judges) &&
        !results_collect(arena, &checker->pool, &judges, &input, settings->repeat, &results, err))
        return STATUS_ERROR;
    checker->results += results.count;
    if (settings->json && results.count)
        results_print_json(&input, &results.items[0].judgement.expected, &results);
    if (!settings->json && checker->folder)
        table_add_row(&checker->table, checker->folder, &input, &results);
    for (uint32_t i = 0; !settings->json && !checker->folder && i < results.count; i++)
        result_print(&input, &results.items[i]);
    if (!settings->json && !checker->folder)
        results_print_notes(&input, &results);
    return settings->expect.given ? status_for_expectation(&results, settings->expect.verdict)
                                  : results_status(&results);
}

static ExitStatus check_path(Checker *checker, const char *path);

static ExitStatus check_paths(Checker *checker, const StringList *paths) {
    anticipate_inputs(&checker->pool, paths, &checker->settings->input, &checker->settings->judge);
    ExitStatus worst = STATUS_DONE;
    LIST_EACH(path, paths) {
        worst = status_worse(worst, check_path(checker, *path));
    }
    return worst;
}

static ExitStatus check_collection(Checker *checker, Arena *arena, const char *folder, Error *err) {
    StringList paths = {0};
    if (!collection_list(arena, folder, &paths, err))
        return STATUS_ERROR;
    checker->folder = folder;
    checker->table = (ResultTable){0};
    LIST_EACH(target, &checker->settings->judge.targets) {
        checker->table.names_targets |= target->level_given;
    }
    ExitStatus worst = check_paths(checker, &paths);
    table_finish(&checker->table);
    checker->folder = NULL;
    return worst;
}

/* Prints its own errors, so that one bad file does not cost the others. */
static ExitStatus check_path(Checker *checker, const char *path) {
    Arena scratch = {0};
    Error err = {""};
    ExitStatus status = !checker->folder && is_collection(&scratch, path)
                            ? check_collection(checker, &scratch, path, &err)
                            : check_input(checker, &scratch, path, &err);
    if (status == STATUS_ERROR && err.message[0])
        fprintf(stderr, "lanesmith: %s\n", err.message);
    arena_free(&scratch);
    return status;
}

static ExitStatus status_for_bisect(ExitStatus status, Bisect bisect) {
    if (status != STATUS_DONE && status != STATUS_COMPILER_FAULT)
        return STATUS_BISECT_SKIP;
    return (status == STATUS_DONE) == (bisect == BISECT_FOR_BREAKAGE) ? STATUS_DONE
                                                                      : STATUS_COMPILER_FAULT;
}

static ExitStatus check(UNUSED Arena *arena, void *untyped, const StringList *paths, Error *err) {
    CheckSettings *settings = untyped;
    settings->input.never_infer = settings->expect.given;
    if (settings->bisect && settings->expect.given) {
        error_set(err, "--expect and --bisect each decide the exit status; give one");
        return STATUS_ERROR;
    }
    Checker checker = {settings};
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
