#include "oracle/judge/source_build.h"

#include <string.h>

#include "core/base/stop.h"
#include "core/kernel_file/comments.h"
#include "core/program/cxx_name.h"
#include "oracle/judge/outputs.h"
#include "runners/compilers/clang.h"
#include "runners/compilers/frontend/options.h"
#include "runners/compilers/nvcc.h"

/* Unoptimised code takes many times the steps, and a long kernel must not wait minutes for it. */
enum { WITNESS_STEPS = 100 * 1000 * 1000 };

bool frontends_find(Arena *arena, const Target *target, Frontends *frontends, Error *err) {
    if (frontends->own.path)
        return true;
    if (!frontend_find(arena, target, &frontends->own, err))
        return false;
    Compiler other;
    bool is_found;
    if (frontends->own.kind == &nvcc_kind)
        is_found = clang_find_installed(arena, UINT32_MAX, 0, &other);
    else if (target->arch.family == ARCH_NVIDIA && nvcc_find(arena, NULL, &other, &(Error){""}))
        is_found = true;
    else
        is_found = clang_find_installed(arena, UINT32_MAX, frontends->own.major, &other);
    if (is_found)
        frontends->other = other;
    return true;
}

static const char *only_kernel_called(Arena *arena, const Module *module, const char *symbol,
                                      const char *(*spell)(Arena *, const char *)) {
    const char *wanted = spell(arena, symbol), *found = NULL;
    uint32_t count = 0;
    LIST_EACH(function, &module->functions) {
        if (function->is_kernel && string_equal(spell(arena, function->name), wanted)) {
            found = function->name;
            count++;
        }
    }
    return count == 1 ? found : NULL;
}

/* Front ends mangle static functions, lambdas and unnamed namespaces in their own ways, and nvcc's
 * changes from run to run. NULL if the module lacks the kernel. */
static const char *counterpart(Arena *arena, const Module *module, const char *symbol) {
    if (module_find_function(module, symbol) != NO_INDEX)
        return symbol;
    const char *found = only_kernel_called(arena, module, symbol, cxx_signature);
    return found ? found : only_kernel_called(arena, module, symbol, cxx_name);
}

/* Gives the build its kernel, or else its problem. */
static void take_launches(const SourceCase *source, SourceBuild *build) {
    Arena *arena = source->arena;
    const Kernel *given = source->kernel;
    Kernel kernel = *given;
    kernel.module = build->output->module;
    kernel.original = build->output->text;
    kernel.source = NULL;
    kernel.launches = (LaunchList){0};
    LIST_EACH(launch, &given->launches) {
        Launch own = *launch;
        uint32_t entry = module_find_kernel(given->module, launch->kernel, &(Error){""});
        if (entry != NO_INDEX) {
            const char *symbol = given->module->functions.items[entry].name;
            if (!(own.kernel = counterpart(arena, kernel.module, symbol))) {
                build->problem = arena_printf(arena, "%s has no kernel %s", build->name,
                                              cxx_name(arena, symbol));
                return;
            }
        }
        LIST_PUSH(arena, &kernel.launches, own);
    }
    build->kernel = kernel;
}

/* What may be shown to others was settled by the source's first output. */
static bool check_includes(const CxxSource *source, const FrontendOutput *output, Error *err) {
    return source->outputs.items[0]->outside || frontend_check_includes(output, err);
}

static bool compile(const SourceCase *source, FrontendRequest request, SourceBuild *build,
                    Error *err) {
    CxxSource *text = source->kernel->source;
    request.cpu_seconds = source->options->compile_seconds;
    build->output = frontend_compile(text, &request, err);
    if (!build->output || (build->output->module && !check_includes(text, build->output, err)))
        return false;
    build->problem = build->output->problem;
    if (build->output->module)
        take_launches(source, build);
    return true;
}

bool source_build_tested(const SourceCase *source, SourceBuild *build, Error *err) {
    const Compiler *own = &source->frontends->own;
    *build = (SourceBuild){arena_printf(source->arena, "%s's build for %s", own->kind->name,
                                        source->target->arch.name)};
    return compile(source, (FrontendRequest){own, source->target, source->kernel->source->options},
                   build, err) &&
           (!build->problem || frontend_broke(build->output) || FAIL(err, "%s", build->problem));
}

/* A witness that fails is only missing. Its messages are of no use to somebody who never asked
 * for that build. */
static bool compile_witness(const SourceCase *source, FrontendRequest request, SourceBuild *build,
                            Error *err) {
    bool has_run = compile(source, request, build, err);
    if (!has_run || !build->output->module)
        build->problem = arena_printf(source->arena, "%s gives no output to run", build->name);
    return has_run || !stop_requested();
}

static bool asks_for_compiler(Arena *arena, Bytes text) {
    static const char *const macros[] = {"__NVCC",    "__clang",      "__CUDACC_VER", "__CUDA__",
                                         "__NVPTX__", "__OPTIMIZE__", "__has_builtin"};
    const char *code = source_without_comments(arena, text.data);
    for (size_t i = 0; i < COUNT_OF(macros); i++)
        if (strstr(code, macros[i]))
            return true;
    return false;
}

static bool build_with(const SourceCase *source, const Compiler *other, SourceBuild *build,
                       Error *err) {
    Arena *arena = source->arena;
    const Frontends *frontends = source->frontends;
    const CxxSource *text = source->kernel->source;
    bool is_own = other == &frontends->own;
    WitnessOptions options = witness_options(arena, &text->options, &frontends->own, other);
    *build = (SourceBuild){
        arena_printf(arena, is_own ? "%s %s at -O0" : "%s %s", other->kind->name, other->version),
        .may_differ = options.relaxes_floats || asks_for_compiler(arena, text->text),
        .relaxes_floats = options.relaxes_floats};
    if (options.obstacle) {
        build->problem =
            arena_printf(arena, "%s has nothing like %s", build->name, options.obstacle);
        return true;
    }
    Target target = *source->target;
    target.noopt = true;
    return compile_witness(source, (FrontendRequest){other, &target, options.options}, build, err);
}

bool source_build_other(const SourceCase *source, SourceBuild *build, Error *err) {
    const Frontends *frontends = source->frontends;
    *build = (SourceBuild){"clang", .problem = "no clang is installed"};
    if (frontends->other.path && !build_with(source, &frontends->other, build, err))
        return false;
    return !build->problem || frontends->own.kind == &nvcc_kind ||
           build_with(source, &frontends->own, build, err);
}

bool source_build_unoptimised(const SourceCase *source, SourceBuild *build, Error *err) {
    Target target = *source->target;
    target.noopt = true;
    *build = (SourceBuild){"nvcc's unoptimised build"};
    return compile_witness(
        source,
        (FrontendRequest){&source->frontends->own, &target, source->kernel->source->options}, build,
        err);
}

bool source_build_unrestricted(const SourceCase *source, SourceBuild *build, Error *err) {
    FrontendRequest request = {&source->frontends->own, source->target};
    LIST_EACH(option, &source->kernel->source->options) {
        LIST_PUSH(source->arena, &request.options, *option);
    }
    LIST_PUSH(source->arena, &request.options, "-D__restrict__=");
    LIST_PUSH(source->arena, &request.options, "-D__restrict=");
    *build = (SourceBuild){"the build without __restrict__"};
    return compile_witness(source, request, build, err);
}

Outcome source_build_run(const SourceCase *source, const SourceBuild *build, uint32_t launch) {
    return source_build_observe(source, build, launch, (ReferenceOptions){0});
}

Outcome source_build_observe(const SourceCase *source, const SourceBuild *build, uint32_t launch,
                             ReferenceOptions options) {
    if (build->problem)
        return (Outcome){RUN_UNSUPPORTED, build->problem};
    Module module = *build->kernel.module;
    module.arch = source->target->arch;
    options.max_steps = source->options->max_steps ? source->options->max_steps : WITNESS_STEPS;
    Arena scratch = {0};
    Outcome outcome;
    Error misfit;
    if (!reference_run(&scratch, &module, &build->kernel.launches.items[launch], &options, &outcome,
                       &misfit))
        outcome = (Outcome){RUN_UNSUPPORTED, misfit.message};
    outcome = outcome_keep(source->arena, &outcome);
    arena_free(&scratch);
    return outcome;
}
