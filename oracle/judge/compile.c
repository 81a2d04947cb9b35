/* Printing a kernel for the judge's compiler, compiling it alone, and keeping the builds of a
 * module that is held. */
#include "core/ir/cxx/cxx.h"
#include "core/ptx/ptx.h"
#include "oracle/judge/internal.h"
#include "oracle/judge/retarget.h"

enum { DEFAULT_COMPILE_SECONDS = 20, SOURCE_BYTES_PER_EXTRA_SECOND = 10000 };

bool judge_pipeline(Judge *judge, Arena *arena, const Language *language, Pipeline *pipeline,
                    Error *err) {
    const TargetKind *kind = judge->target.kind;
    if (language == &ptx_language && kind->language != language)
        return FAIL(err, "%s compiles LLVM IR, and this is PTX; use -t ptxas", kind->name);
    if (language == &ptx_language && judge->target.as_cxx)
        return FAIL(err, "only LLVM IR can be printed as C++, and this is PTX; drop `c++`");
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
    const Language *input = target_input_language(&judge->target, kernel->module->language);
    if (kernel->original.size && input == kernel->module->language)
        return retarget_source(arena, kernel, &options);
    Text text = {0};
    input->print(kernel->module, &options, &text);
    return text_finish(&text, arena);
}

Bytes judge_cxx_file(const Judge *judge, Arena *arena, const Kernel *kernel, uint32_t launch) {
    PrintOptions options = judge_print_options(judge);
    Target target = judge->target;
    target.as_cxx = false; /* the file is C++ itself */
    Text text = {0};
    kernel_print_in(&cxx_language, kernel, launch, target_comment_name(arena, &target), &options,
                    &text);
    return text_finish(&text, arena);
}

void judge_hold_module(Judge *judge, const Module *module, Bytes shipped) {
    judge_release_module(judge);
    judge->held = (HeldModule){.module = module, .shipped = shipped};
}

void judge_release_module(Judge *judge) {
    arena_free(&judge->held.arena);
    judge->held = (HeldModule){0};
}

/* Only the last stage is known to have made it. */
static bool take_shipped(const Judge *judge, const Kernel *kernel, Pipeline *pipeline, Build *build,
                         Error *err) {
    *pipeline = (Pipeline){{pipeline->stages[pipeline->count - 1]}, 1};
    *build = (Build){BUILD_OK, .outputs = {judge->held.shipped}};
    return (kernel->module == judge->held.module && judge->held.shipped.size) ||
           FAIL(err,
                "`shipped` is only for running or checking the code in a binary or a Triton cache; "
                "name a compiler for %s instead",
                judge->target.arch.name);
}

bool judge_build_for(Judge *judge, Arena *arena, const Kernel *kernel, const Target *target,
                     bool is_quick, Pipeline *pipeline, Build *build, Error *err) {
    HeldModule *held = &judge->held;
    bool is_held = kernel->module == held->module;
    *pipeline = pipeline_create(arena, &judge->tools, target, kernel->module->language);
    pipeline_fit(arena, pipeline, kernel->module);
    if (target->shipped)
        return take_shipped(judge, kernel, pipeline, build, err);
    const char *name = target_name(arena, target);
    for (uint32_t i = 0; is_held && i < held->builds.count; i++) {
        if (string_equal(held->builds.items[i].target, name)) {
            *build = held->builds.items[i].build;
            return true;
        }
    }
    Bytes source = judge_source(judge, arena, kernel);
    double seconds = judge_compile_seconds(judge, source) / (is_quick ? QUICK_DIVISOR : 1);
    if (!pipeline_build(is_held ? &held->arena : arena, pipeline, source, seconds, build, err))
        return false;
    if (is_held)
        LIST_PUSH(&held->arena, &held->builds,
                  (HeldBuild){arena_string(&held->arena, name), *build});
    return true;
}

bool judge_build(Judge *judge, Arena *arena, const Kernel *kernel, Pipeline *pipeline, Build *build,
                 Error *err) {
    return judge_pipeline(judge, arena, kernel->module->language, pipeline, err) &&
           judge_build_for(judge, arena, kernel, &judge->target, false, pipeline, build, err);
}

static bool is_held_image(const HeldModule *held, Bytes image) {
    LIST_EACH(each, &held->builds) {
        for (size_t i = 0; i < COUNT_OF(each->build.outputs); i++)
            if (each->build.outputs[i].data == image.data)
                return true;
    }
    return image.data == held->shipped.data;
}

bool judge_load(Judge *judge, Bytes image, Error *err) {
    HeldModule *held = &judge->held;
    if (held->loaded && held->loaded == image.data)
        return true;
    bool ok = judge->runner->load(judge->session, image, err);
    held->loaded = ok && is_held_image(held, image) ? image.data : NULL;
    return ok;
}

bool judge_listing(Judge *judge, Arena *arena, const Kernel *kernel, Text *out, Error *err) {
    if (!(kernel = source_kernel_for(judge, arena, kernel, err)))
        return false;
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
    return judge_load(judge, build.outputs[pipeline.count - 1], err) &&
           judge->runner->listing(judge->session, module->functions.items[entry].name, out, err);
}

PrintOptions judge_print_options(const Judge *judge) {
    return toolchain_print_options(&judge->tools, &judge->target);
}
