#include "runners/compilers/nvcc.h"

#include "core/ptx/ptx.h"

/* nvcc outlives the programs that it starts, and says how they ended. */
static const DiagnosticRule diagnostic_rules[] = {
    {"Unsupported gpu architecture", BUILD_BAD_SETUP},
    {"Unknown option", BUILD_BAD_SETUP},
    {"cicc: not found", BUILD_BAD_SETUP},
    {"Failed to preprocess host compiler properties", BUILD_BAD_SETUP},
    {"unsupported GNU version", BUILD_BAD_SETUP},
    {"cuda_runtime.h: No such file", BUILD_BAD_SETUP},
    {"out of memory", BUILD_OUT_OF_MEMORY},
    {"died due to signal 24", BUILD_HUNG},
    {"CPU time limit exceeded", BUILD_HUNG},
    {"LLVM ERROR: ", BUILD_CRASHED},
    {"Internal Compiler Error", BUILD_CRASHED},
    {"nternal compiler error", BUILD_CRASHED},
    {"nternal error", BUILD_CRASHED},
    {"died due to signal", BUILD_CRASHED},
    {"Segmentation fault", BUILD_CRASHED},
    {"Aborted", BUILD_CRASHED},
    {"error", BUILD_REJECTED},
    {NULL},
};

const CompilerKind nvcc_kind = {.name = "nvcc",
                                .version_marker = ", V",
                                .diagnostic_rules = diagnostic_rules,
                                .writes_temporary_files = true};

Stage nvcc_stage(Arena *arena, const Compiler *nvcc, const Target *target) {
    static const char *const io_arguments[] = {"-x", "cu", "-o", "-", "-", NULL};
    Stage stage = {.compiler = *nvcc, .io_arguments = io_arguments, .output = &ptx_language};
    LIST_PUSH(arena, &stage.arguments, "-ptx");
    LIST_PUSH(arena, &stage.arguments, arena_printf(arena, "-arch=%s", target->arch.name));
    if (target->noopt)
        LIST_PUSH(arena, &stage.arguments, "-Xcicc=-O0");
    return stage;
}
