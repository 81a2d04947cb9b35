#include "cli/judges.h"

bool option_target(Arena *arena, UNUSED const Option *option, const char *value, void *field,
                   Error *err) {
    Target target;
    if (!target_parse(arena, value, &target, err))
        return false;
    LIST_PUSH(arena, (TargetList *)field, target);
    return true;
}

static bool option_runner(UNUSED Arena *arena, UNUSED const Option *option, const char *value,
                          void *field, Error *err) {
    static const struct {
        const char *name;
        RunnerChoice choice;
        bool both;
    } choices[] = {{"auto", RUNNER_AUTO, false},
                   {"gpu", RUNNER_GPU, false},
                   {"emulator", RUNNER_EMULATOR, false},
                   {"both", RUNNER_GPU, true}};
    JudgeSettings *settings = field;
    for (size_t i = 0; i < COUNT_OF(choices); i++) {
        if (string_equal(value, choices[i].name)) {
            settings->options.runner = choices[i].choice;
            settings->both_runners = choices[i].both;
            return true;
        }
    }
    return FAIL(err, "--runner takes auto, gpu, emulator or both, not '%s'", value);
}

static bool option_steps(UNUSED Arena *arena, const Option *option, const char *value, void *field,
                         Error *err) {
    return (string_to_u64(value, field) && *(uint64_t *)field) ||
           FAIL(err, "%s takes a whole number from 1 up, not '%s'", option->name, value);
}

const Option judge_options[] = {
    {"--target", 't', "TARGET", option_target, offsetof(JudgeSettings, targets),
     "NAME:ARCH:LEVEL[:OPTION]...[@DIR], as in ptxas:sm_90:O3"},
    {"--runner", 0, "RUNNER", option_runner, 0,
     "auto (a GPU that fits, else the emulator), gpu, emulator or both"},
    {"--timeout", 0, "TIME", option_seconds, offsetof(JudgeSettings, options.run_seconds),
     "for one launch on hardware (5s)"},
    {"--compile-timeout", 0, "TIME", option_seconds,
     offsetof(JudgeSettings, options.compile_seconds),
     "CPU time to compile one kernel (20s; more for large files)"},
    {"--max-steps", 0, "N", option_steps, offsetof(JudgeSettings, options.max_steps),
     "instructions that the reference may execute (50 million)"},
    {NULL},
};

static Judge *find_or_open(JudgePool *pool, const Target *target, const JudgeOptions *options,
                           Error *err) {
    const char *name = target_name(&pool->arena, target);
    const char *key = arena_printf(&pool->arena, "%d %s", options->runner, name);
    for (uint32_t i = 0; i < pool->keys.count; i++)
        if (string_equal(pool->keys.items[i], key))
            return pool->judges.items[i];
    Target lasting;
    Judge *judge =
        target_parse(&pool->arena, name, &lasting, err) ? judge_open(&lasting, options, err) : NULL;
    if (judge) {
        LIST_PUSH(&pool->arena, &pool->keys, key);
        LIST_PUSH(&pool->arena, &pool->judges, judge);
    }
    return judge;
}

bool judge_pool_get(JudgePool *pool, Arena *arena, const JudgeSettings *settings,
                    const Target *target, JudgeList *judges, Error *err) {
    JudgeOptions options = settings->options;
    bool has_two = target->kind->hardware && target->kind->emulator;
    RunnerChoice choices[] = {settings->both_runners && !has_two ? RUNNER_AUTO : options.runner,
                              RUNNER_EMULATOR};
    for (size_t i = 0; i < (settings->both_runners && has_two ? 2 : 1); i++) {
        options.runner = choices[i];
        Judge *judge = find_or_open(pool, target, &options, err);
        if (!judge)
            return false;
        LIST_PUSH(arena, judges, judge);
    }
    return true;
}

void judge_pool_close(JudgePool *pool) {
    LIST_EACH(judge, &pool->judges) {
        judge_close(*judge);
    }
    arena_free(&pool->arena);
    *pool = (JudgePool){0};
}
