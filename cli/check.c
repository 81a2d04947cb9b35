#include <stdio.h>

#include "cli/results.h"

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

static ExitStatus check_file(Arena *arena, JudgePool *pool, const CheckSettings *settings,
                             const char *path, Error *err) {
    Input input;
    ResultList results = {0};
    if (!input_load(arena, path, &settings->input, &input, err) ||
        !results_collect(arena, pool, &settings->judge, &input, settings->repeat, &results, err))
        return STATUS_ERROR;
    if (settings->json)
        results_print_json(&input, &results.items[0].judgement.expected, &results);
    for (uint32_t i = 0; !settings->json && i < results.count; i++)
        result_print(&input, &results.items[i]);
    return settings->expect.given ? status_for_expectation(&results, settings->expect.verdict)
                                  : results_status(&results);
}

static ExitStatus status_for_bisect(ExitStatus status, Bisect bisect) {
    if (status != STATUS_DONE && status != STATUS_COMPILER_FAULT)
        return STATUS_BISECT_SKIP;
    return (status == STATUS_DONE) == (bisect == BISECT_FOR_BREAKAGE) ? STATUS_DONE
                                                                      : STATUS_COMPILER_FAULT;
}

static ExitStatus check(UNUSED Arena *arena, void *untyped, const StringList *paths, Error *err) {
    const CheckSettings *settings = untyped;
    if (settings->bisect && settings->expect.given) {
        error_set(err, "--expect and --bisect each decide the exit status; give one");
        return STATUS_ERROR;
    }
    JudgePool pool = {0};
    ExitStatus worst = STATUS_DONE;
    LIST_EACH(path, paths) {
        Arena scratch = {0};
        Error problem;
        ExitStatus status = check_file(&scratch, &pool, settings, *path, &problem);
        arena_free(&scratch);
        if (status == STATUS_ERROR)
            fprintf(stderr, "lanesmith: %s\n", problem.message);
        worst = status_worse(worst, status);
    }
    judge_pool_close(&pool);
    return settings->bisect ? status_for_bisect(worst, settings->bisect) : worst;
}

const Command check_command = {
    .name = "check",
    .operands = "FILE...",
    .least_operands = 1,
    .most_operands = UINT32_MAX,
    .summary = "Compile and run kernels, and compare them with the reference.",
    .notes = "Exit status: 0 all agree, 1 a compiler's fault, 2 bad input or a missing tool, 3 "
             "undecided.",
    .example =
        "lanesmith check kernel.ptx -t ptxas:sm_90:O3 --block 32 --arg u32x32=rand:1 --arg u32x32",
    .groups = {{judge_options, offsetof(CheckSettings, judge)},
               {launch_options, offsetof(CheckSettings, input)},
               {options, 0}},
    .settings_size = sizeof(CheckSettings),
    .run = check,
};
