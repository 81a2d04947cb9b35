#include "runners/compilers/nvcc.h"

#include <limits.h>
#include <stdlib.h>

#include "core/base/file.h"
#include "core/base/install_hint.h"
#include "core/base/process.h"
#include "core/base/tool.h"
#include "core/ptx/ptx.h"

/* nvcc outlives the programs that it starts, and says how they ended. An error in the source comes
 * early, since it quotes words that could pass for the compiler's. */
static const DiagnosticRule diagnostic_rules[] = {
    {"Internal Compiler Error (", BUILD_CRASHED},
    {"unsupported GNU version", BUILD_BAD_SETUP},
    {"): error", BUILD_REJECTED, .shows_input = true},
    {"error: #error", BUILD_REJECTED, .shows_input = true},
    {"Unsupported gpu architecture", BUILD_BAD_SETUP},
    {"Unknown option", BUILD_BAD_SETUP},
    {"cicc: not found", BUILD_BAD_SETUP},
    {"Failed to preprocess host compiler properties", BUILD_BAD_SETUP},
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

const char *nvcc_toolkit(Arena *arena, const char *path) {
    char real[PATH_MAX];
    return path_folder(arena, path_folder(arena, realpath(path, real) ? real : path));
}

/* A distribution's wrapper script has no profile beside it, and knows where its parts are. */
static bool lacks_cicc(Arena *arena, const char *path) {
    const char *toolkit = nvcc_toolkit(arena, path);
    return file_exists(path_join(arena, toolkit, "bin/nvcc.profile")) &&
           !file_is_program(path_join(arena, toolkit, "nvvm/bin/cicc")) &&
           !file_is_program(path_join(arena, toolkit, "bin/cicc"));
}

/* nvcc looks only on PATH, and the g++ of scripts/setup's conda environment is not there. */
static void offer_host_compiler(Arena *arena) {
    if (process_find(arena, "g++"))
        return;
    StringList others = tool_candidates(arena, "g++");
    if (others.count)
        setenv("NVCC_CCBIN", others.items[0], 0);
}

bool nvcc_find(Arena *arena, const char *folder, Compiler *nvcc, Error *err) {
    offer_host_compiler(arena);
    const char *beside = folder ? path_join(arena, folder, nvcc_kind.name) : "";
    if (file_is_program(beside) && !lacks_cicc(arena, beside))
        return compiler_identify(arena, &nvcc_kind, beside, nvcc, err);
    StringList candidates = compiler_candidates(arena, &nvcc_kind);
    LIST_EACH(path, &candidates) {
        if (!lacks_cicc(arena, *path))
            return compiler_identify(arena, &nvcc_kind, *path, nvcc, err);
    }
    const char *hint = install_hint(arena, nvcc_kind.name);
    if (candidates.count || file_is_program(beside))
        return FAIL(err, "%s cannot compile CUDA, since it lacks nvvm/bin/cicc: %s",
                    candidates.count ? candidates.items[0] : beside, hint);
    return FAIL(err, "nvcc was not found: %s", hint);
}

Stage nvcc_stage(Arena *arena, const Compiler *nvcc, const Target *target) {
    static const char *const io_arguments[] = {"-x", "cu", "-o", "-", "-", NULL};
    Stage stage = {.compiler = *nvcc, .io_arguments = io_arguments, .output = &ptx_language};
    LIST_PUSH(arena, &stage.arguments, "-ptx");
    LIST_PUSH(arena, &stage.arguments, arena_printf(arena, "-arch=%s", target->arch.name));
    if (target->noopt)
        LIST_PUSH(arena, &stage.arguments, "-Xcicc=-O0");
    return stage;
}
