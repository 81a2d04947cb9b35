/* Opening a judge: finding its compiler, and choosing its runner. */
#include <assert.h>

#include "core/base/file.h"
#include "oracle/judge/internal.h"
#include "oracle/judge/ptx_runner.h"

enum { DEFAULT_RUN_SECONDS = 5 };

/* NULL if a GPU fits, which `gpu` then names; else why none does. */
static const char *choose_gpu(Judge *judge, uint32_t *gpu) {
    const Arch *arch = &judge->target.arch;
    const GpuList *found = judge->target.kind->hardware->find_gpus(arch->family);
    uint32_t wanted = judge->options.gpu_plus_one;
    LIST_EACH(each, &found->gpus) {
        if (gpu_runs(each, arch) && (!wanted || each->index + 1 == wanted)) {
            *gpu = each->index;
            return NULL;
        }
    }
    if (!found->gpus.count)
        return found->problem;
    const Gpu *first = &found->gpus.items[0];
    return arena_printf(&judge->arena, "%s is %s", first->name, first->arch.name);
}

static bool open_runner(Judge *judge, const Runner *runner, const RunnerConfig *config,
                        Error *err) {
    assert(!runner->is_hardware || runner->restart);
    judge->runner = runner;
    judge->session = runner->open(config, err);
    return judge->session != NULL;
}

static bool choose_runner(Judge *judge, Error *err) {
    const TargetKind *kind = judge->target.kind;
    const char *arch = judge->target.arch.name;
    RunnerChoice choice = judge->options.runner;
    RunnerConfig config = {
        .arch = judge->target.arch,
        .tool_folder = path_folder(&judge->arena, judge_compiler_path(judge)),
        .shared_executor = judge->options.shared_executor,
        .compiler = judge_compiler_path(judge),
        .compiler_name = toolchain_main(&judge->tools, &judge->target)->kind->name,
    };
    if (!kind->hardware && choice == RUNNER_GPU)
        return FAIL(err, "%s has no GPU runner; check the IR with -t ptxas to run it on one",
                    kind->name);
    if (!kind->hardware || !kind->emulator)
        return open_runner(judge, kind->hardware ? kind->hardware : &ptx_runner, &config, err);
    if (choice == RUNNER_EMULATOR)
        return open_runner(judge, kind->emulator, &config, err);

    const char *problem = choose_gpu(judge, &config.gpu);
    if (!problem)
        return open_runner(judge, kind->hardware, &config, err);
    if (choice == RUNNER_GPU)
        return FAIL(err, "no GPU here runs %s: %s", arch, problem);
    if (open_runner(judge, kind->emulator, &config, err))
        return true;
    error_prefix(err, "no GPU here runs %s (%s), and it cannot be emulated: ", arch, problem);
    return false;
}

Judge *judge_open(const Target *target, const JudgeOptions *options, Error *err) {
    Arena arena = {0};
    Judge *judge = ARENA_NEW(&arena, Judge);
    *judge = (Judge){.arena = arena, .target = *target, .options = *options};
    if (options->run_seconds <= 0)
        judge->options.run_seconds = DEFAULT_RUN_SECONDS;
    if (toolchain_complete(&judge->arena, target, target_language(target), &judge->tools, err) &&
        choose_runner(judge, err))
        return judge;
    judge_close(judge);
    return NULL;
}

Judge *judge_open_back_end(const Judge *judge, Error *err) {
    Target target = judge->target;
    target.as_cxx = false;
    target.noopt = target_uses_llvm(&target);
    return judge_open(&target, &judge->options, err);
}

bool judges_open(Arena *arena, const Target *target, const JudgeOptions *options, bool both,
                 JudgeList *judges, Error *err) {
    bool has_two = both && target->kind->hardware && target->kind->emulator;
    const RunnerChoice choices[] = {has_two ? RUNNER_GPU : options->runner, RUNNER_EMULATOR};
    for (size_t i = 0; i < (has_two ? 2 : 1); i++) {
        JudgeOptions chosen = *options;
        chosen.runner = choices[i];
        Judge *judge = judge_open(target, &chosen, err);
        if (!judge)
            return false;
        LIST_PUSH(arena, judges, judge);
    }
    return true;
}

void judge_close(Judge *judge) {
    if (!judge)
        return;
    if (judge->session)
        judge->runner->close(judge->session);
    judge_release_module(judge);
    arena_free(&judge->arena);
}

bool judge_can_run(const Target *target, const JudgeOptions *options, Error *why_not) {
    Judge *judge = judge_open(target, options, why_not);
    judge_close(judge);
    return judge;
}

const Target *judge_target(const Judge *judge) {
    return &judge->target;
}

const JudgeOptions *judge_get_options(const Judge *judge) {
    return &judge->options;
}

const char *judge_compiler_version(const Judge *judge) {
    return judge->target.shipped ? "prebuilt"
                                 : toolchain_main(&judge->tools, &judge->target)->version;
}

const char *judge_compiler_path(const Judge *judge) {
    return toolchain_main(&judge->tools, &judge->target)->path;
}

const char *judge_runner_name(const Judge *judge) {
    return judge->runner->name;
}

const char *judge_runner_description(const Judge *judge) {
    return judge->runner->describe(judge->session);
}

bool judge_uses_hardware(const Judge *judge) {
    return judge->runner->is_hardware;
}
