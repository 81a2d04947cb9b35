/* Printing a kernel for the judge's compiler, and compiling it alone. */
#include "core/ptx/ptx.h"
#include "oracle/judge/internal.h"
#include "oracle/judge/retarget.h"
#include "runners/compilers/ptxas.h"

enum { DEFAULT_COMPILE_SECONDS = 20, SOURCE_BYTES_PER_EXTRA_SECOND = 10000 };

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

PrintOptions judge_print_options(const Judge *judge) {
    return (PrintOptions){&judge->target.arch, judge->tools.llc.major,
                          ptxas_newest_version(&judge->tools.ptxas)};
}
