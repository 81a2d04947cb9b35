#include "cli/targets.h"

#include <stdio.h>

#include "core/base/status_line.h"
#include "runners/hardware/gpus.h"

bool option_target(Arena *arena, UNUSED const Option *option, const char *value, void *field,
                   Error *err) {
    Target target;
    if (!target_parse(arena, value, &target, err))
        return false;
    LIST_PUSH(arena, (TargetList *)field, target);
    return true;
}

bool option_language(UNUSED Arena *arena, UNUSED const Option *option, const char *value,
                     void *field, Error *err) {
    *(bool *)field = true;
    return string_equal(value, "c++") ||
           FAIL(err, "--language takes c++, not '%s'; without it, the target decides", value);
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
                   {"both", RUNNER_AUTO, true}};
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
     "instructions that the reference may execute (50 million; more for a large grid)"},
    {NULL},
};

/* The emulator is `auto`'s quiet choice only on a machine that has no GPU for the code. */
static void warn_of_unreachable_gpu(const JudgeSettings *settings, const Target *target) {
    static bool has_warned[ARCH_X86];
    ArchFamily family = target->arch.family;
    if (settings->options.runner != RUNNER_AUTO || !target->kind->emulator || has_warned[family])
        return;
    const GpuList *found = gpus_find(family);
    has_warned[family] = found->problem && !found->is_absent;
    status_line_clear();
    if (has_warned[family])
        fprintf(stderr,
                "lanesmith: warning: no GPU can be reached, so %s code runs in the emulator: %s\n",
                target->kind->name, found->problem);
}

JudgePool judge_pool_with_warnings(void) {
    return (JudgePool){.on_open = warn_of_unreachable_gpu};
}

static void warn_of_unused_gpu(const Judge *judge, const JudgeSettings *settings) {
    const Target *target = judge_target(judge);
    if (judge_uses_hardware(judge) || !target->kind->emulator || settings->both_runners)
        return;
    const GpuList *found = gpus_find(target->arch.family);
    if (found->gpus.count)
        fprintf(stderr, "lanesmith: warning: %s goes unused; -t %s:native runs on it\n",
                found->gpus.items[0].name, target->kind->name);
}

bool announce_target(Arena *arena, const JudgeSettings *settings, const Target *target,
                     const char *note, Error *err) {
    JudgePool pool = judge_pool_with_warnings();
    JudgeList judges = {0};
    bool ok = judge_pool_get(&pool, arena, settings, target, &judges, err);
    LIST_EACH(judge, &judges) {
        fprintf(stderr, "%s: %s (%s), run by %s\n", target_portable_name(arena, target),
                judge_compiler_path(*judge), judge_compiler_version(*judge),
                judge_runner_description(*judge));
        warn_of_unused_gpu(*judge, settings);
    }
    if (ok && note)
        fprintf(stderr, "  %s\n", note);
    judge_pool_close(&pool);
    return ok;
}
