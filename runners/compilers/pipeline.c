#include "runners/compilers/pipeline.h"

#include <assert.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/file.h"
#include "core/ir/cxx/cxx.h"
#include "core/ir/nvvm_ir.h"
#include "core/ptx/directive.h"
#include "runners/compilers/clang.h"
#include "runners/compilers/llvm.h"
#include "runners/compilers/nvcc.h"
#include "runners/compilers/nvvm.h"
#include "runners/compilers/ptxas.h"

static bool uses_ptxas(const Target *target) {
    return target->kind->compiler == TESTS_PTXAS;
}

static bool uses_opt(const Target *target) {
    return target->level > 0 && !target->noopt;
}

static bool uses_llc(const Target *target, const Language *input) {
    return target_uses_llvm(target) || (uses_ptxas(target) && input == &ir_language);
}

/* The one beside the target's compiler writes what that can read. */
static bool find_frontend(Arena *arena, const Target *target, Toolchain *tools, Error *err) {
    char real[PATH_MAX];
    const char *ptxas = uses_ptxas(target) ? realpath(tools->ptxas.path, real) : NULL;
    Compiler found;
    if (uses_ptxas(target)
            ? !nvcc_find(arena, ptxas ? path_folder(arena, ptxas) : NULL, &found, err)
            : !clang_find(arena, &tools->llc, &found, err))
        return false;
    tools->frontend = found;
    return true;
}

bool toolchain_complete(Arena *arena, const Target *target, const Language *language,
                        Toolchain *tools, Error *err) {
    const Language *input = target_input_language(target, language);
    if (uses_ptxas(target) && !tools->ptxas.path &&
        !compiler_find(arena, &ptxas_kind, target_location(target), &tools->ptxas, err))
        return false;
    if (target_uses_nvvm(target) && !tools->nvvm.path &&
        !nvvm_find(arena, target, &tools->nvvm, err))
        return false;
    if (uses_llc(target, input) && !tools->llc.path &&
        !llvm_find(arena, uses_ptxas(target) ? NULL : target_location(target), uses_opt(target),
                   &tools->opt, &tools->llc, err))
        return false;
    return input != &cxx_language || tools->frontend.path ||
           find_frontend(arena, target, tools, err);
}

const CompilerKind *target_compiler_kind(const Target *target) {
    static const CompilerKind *const kinds[] = {
        [TESTS_PTXAS] = &ptxas_kind, [TESTS_LLVM] = &llc_kind, [TESTS_NVVM] = &nvvm_kind};
    return kinds[target->kind->compiler];
}

const Compiler *toolchain_main(const Toolchain *tools, const Target *target) {
    const Compiler *const tested[] = {
        [TESTS_PTXAS] = &tools->ptxas, [TESTS_LLVM] = &tools->llc, [TESTS_NVVM] = &tools->nvvm};
    return tested[target->kind->compiler];
}

PrintOptions toolchain_print_options(const Toolchain *tools, const Target *target) {
    bool for_nvvm = target_uses_nvvm(target);
    return (PrintOptions){&target->arch, for_nvvm ? NVVM_LLVM_MAJOR : tools->llc.major,
                          ptxas_newest_version(&tools->ptxas), for_nvvm};
}

Pipeline pipeline_create(Arena *arena, const Toolchain *tools, const Target *target,
                         const Language *language) {
    const Language *input = target_input_language(target, language);
    assert(toolchain_main(tools, target)->path && (!uses_llc(target, input) || tools->llc.path));
    Pipeline pipeline = {0};
    Target llvm = *target;
    if (uses_ptxas(target)) {
        llvm = target_default(target_kind_for(&ir_language, ARCH_NVIDIA), &target->arch);
        llvm.level = target->level;
    }
    if (input == &cxx_language)
        pipeline.stages[pipeline.count++] =
            (uses_ptxas(target) ? nvcc_stage : clang_stage)(arena, &tools->frontend, target);
    if (uses_llc(target, input) && uses_opt(target) && tools->opt.path)
        pipeline.stages[pipeline.count++] = opt_stage(arena, &tools->opt, &llvm);
    if (uses_llc(target, input))
        pipeline.stages[pipeline.count++] = llc_stage(arena, &tools->llc, &llvm);
    if (uses_ptxas(target))
        pipeline.stages[pipeline.count++] = ptxas_stage(arena, &tools->ptxas, target);
    if (target_uses_nvvm(target))
        pipeline.stages[pipeline.count++] = nvvm_stage(arena, &tools->nvvm, target);
    return pipeline;
}

void pipeline_fit(Arena *arena, Pipeline *pipeline, const Module *module) {
    for (uint32_t i = 0; i < pipeline->count; i++)
        llvm_stage_fit(arena, &pipeline->stages[i], module);
}

static void note_declined(Arena *arena, const char *marker, Build *build) {
    for (const char *at = build->messages.data; marker && (at = strstr(at, marker));) {
        at += strlen(marker);
        LIST_PUSH(arena, &build->declined, arena_substring(arena, at, strcspn(at, "\n")));
    }
}

static Bytes fit_to_next_stage(Arena *arena, const Pipeline *pipeline, uint32_t at, Bytes output) {
    const Stage *stage = &pipeline->stages[at];
    const char *version = at + 1 < pipeline->count && output.size
                              ? ptxas_lowered_version(arena, &stage[1].compiler, &stage->compiler)
                              : NULL;
    return version ? ptx_replace_directive(arena, output, ".version", version) : output;
}

bool pipeline_build(Arena *arena, const Pipeline *pipeline, Bytes source, double cpu_seconds,
                    Build *build, Error *err) {
    assert(pipeline->count >= 1 && pipeline->count <= PIPELINE_MAX_STAGES);
    *build = (Build){0};
    for (uint32_t i = 0; i < pipeline->count && build->status == BUILD_OK; i++) {
        const Stage *stage = &pipeline->stages[i];
        StageResult result;
        if (!stage_run(arena, stage, i ? build->outputs[i - 1] : source, cpu_seconds, &result, err))
            return false;
        build->status = result.status;
        build->detail = result.detail;
        build->stage = i;
        build->messages = result.messages;
        build->outputs[i] = fit_to_next_stage(arena, pipeline, i, result.output);
        note_declined(arena, stage->compiler.kind->decline_marker, build);
    }
    if (build->status == BUILD_BAD_INPUT && build->stage > 0) {
        build->status = BUILD_CRASHED;
        build->stage--;
        build->detail =
            arena_printf(arena, "%s wrote code that is not valid: %s",
                         pipeline->stages[build->stage].compiler.kind->name, build->detail);
    } else if (build->status == BUILD_BAD_INPUT) {
        build->status = BUILD_REJECTED;
    }
    assert(build->status <= BUILD_HUNG);
    return true;
}
