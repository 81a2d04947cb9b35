/* Opening a judge, and what it knows of its target. batch.c has judge_kernels. */
#include "core/base/file.h"
#include "core/ptx/ptx.h"
#include "oracle/judge/ptx_runner.h"
#include "oracle/judge/retarget.h"
#include "oracle/judge/trial.h"
#include "runners/compilers/ptxas.h"

enum {
    DEFAULT_RUN_SECONDS = 5,
    DEFAULT_COMPILE_SECONDS = 20,
    SOURCE_BYTES_PER_EXTRA_SECOND = 10000
};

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
    if (toolchain_complete(&judge->arena, target, target->kind->language, &judge->tools, err) &&
        choose_runner(judge, err))
        return judge;
    judge_close(judge);
    return NULL;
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
    arena_free(&judge->arena);
}

bool judge_pipeline(Judge *judge, Arena *arena, const Language *language, Pipeline *pipeline,
                    Error *err) {
    const TargetKind *kind = judge->target.kind;
    if (language == &ptx_language && kind->language != language)
        return FAIL(err, "%s compiles LLVM IR, and this is PTX; use -t ptxas", kind->name);
    if (!toolchain_complete(&judge->arena, &judge->target, language, &judge->tools, err))
        return false;
    *pipeline = pipeline_create(arena, &judge->tools, &judge->target, language);
    return true;
}

double judge_compile_seconds(const Judge *judge, Bytes source) {
    size_t extra = source.size / SOURCE_BYTES_PER_EXTRA_SECOND;
    return judge->options.compile_seconds > 0 ? judge->options.compile_seconds
                                              : (double)(DEFAULT_COMPILE_SECONDS + extra);
}

Bytes judge_source(const Judge *judge, Arena *arena, const Kernel *kernel) {
    PrintOptions options = judge_print_options(judge);
    if (kernel->original.size)
        return retarget_source(arena, kernel, &options);
    Text text = {0};
    kernel->module->language->print(kernel->module, &options, &text);
    return text_finish(&text, arena);
}

bool judge_build(Judge *judge, Arena *arena, const Kernel *kernel, Pipeline *pipeline, Build *build,
                 Error *err) {
    if (!judge_pipeline(judge, arena, kernel->module->language, pipeline, err))
        return false;
    Bytes source = judge_source(judge, arena, kernel);
    return pipeline_build(arena, pipeline, source, judge_compile_seconds(judge, source), build,
                          err);
}

bool judge_listing(Judge *judge, Arena *arena, const Kernel *kernel, Text *out, Error *err) {
    const Module *module = kernel->module;
    uint32_t entry = module_find_kernel(module, kernel->launches.items[0].kernel, err);
    if (entry == NO_INDEX)
        return false;
    if (!judge->runner->listing)
        return FAIL(err, "the %s runner gives no listing", judge->runner->name);
    Pipeline pipeline;
    Build build;
    if (!judge_build(judge, arena, kernel, &pipeline, &build, err))
        return false;
    if (build.status != BUILD_OK)
        return FAIL(err, "%s", build.detail);
    return judge->runner->load(judge->session, build.outputs[pipeline.count - 1], err) &&
           judge->runner->listing(judge->session, module->functions.items[entry].name, out, err);
}

const Target *judge_target(const Judge *judge) {
    return &judge->target;
}

PrintOptions judge_print_options(const Judge *judge) {
    return (PrintOptions){&judge->target.arch, judge->tools.llc.major,
                          ptxas_newest_version(&judge->tools.ptxas)};
}

const char *judge_compiler_version(const Judge *judge) {
    return toolchain_main(&judge->tools, &judge->target)->version;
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
