#include "runners/compilers/clang.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/file.h"
#include "core/ir/ir.h"
#include "runners/compilers/nvcc.h"

enum { OLDEST_SUPPORTED = 19 };

#define NO_HIP_RUNTIME "cannot find HIP runtime"
#define NO_HIP_HEADER "'hip/hip_runtime.h' file not found"
#define NO_DEVICE_LIBRARY "-nogpulib"

static const DiagnosticRule diagnostic_rules[] = {
    {NO_HIP_RUNTIME, BUILD_BAD_SETUP},
    {NO_HIP_HEADER, BUILD_BAD_SETUP},
    {"cannot find CUDA installation", BUILD_BAD_SETUP},
    {"cannot find libdevice", BUILD_BAD_SETUP},
    {"invalid target ID", BUILD_BAD_SETUP},
    {"unsupported CUDA gpu architecture", BUILD_BAD_SETUP},
    {"unsupported HIP gpu architecture", BUILD_BAD_SETUP},
    {" error generated when", BUILD_REJECTED, QUOTE_WITH_FIRST_LINE, .shows_input = true},
    {" errors generated when", BUILD_REJECTED, QUOTE_WITH_FIRST_LINE, .shows_input = true},
    {"out of memory", BUILD_OUT_OF_MEMORY},
    {"CPU time limit exceeded", BUILD_HUNG},
    {"Assertion `", BUILD_CRASHED},
    {"UNREACHABLE executed", BUILD_CRASHED},
    {"error in backend: ", BUILD_CRASHED},
    {"frontend command failed", BUILD_CRASHED},
    {"error: ", BUILD_REJECTED},
    {NULL},
};

const CompilerKind clang_kind = {"clang", "clang version ", OLDEST_SUPPORTED, diagnostic_rules};

bool clang_find_installed(Arena *arena, uint32_t most, uint32_t except, Compiler *clang) {
    StringList candidates = compiler_candidates(arena, &clang_kind);
    LIST_EACH(path, &candidates) {
        if (compiler_identify(arena, &clang_kind, *path, clang, &(Error){""}) &&
            clang->major >= OLDEST_SUPPORTED && clang->major <= most && clang->major != except)
            return true;
    }
    return false;
}

/* llc is a program in bin/, or a library in lib/. conda-forge's clang has only a numbered name. */
bool clang_find(Arena *arena, const Compiler *llc, Compiler *clang, Error *err) {
    char real[PATH_MAX];
    const char *folder = path_folder(arena, realpath(llc->path, real) ? real : llc->path);
    const char *folders[] = {folder, path_join(arena, path_folder(arena, folder), "bin")};
    const char *names[] = {clang_kind.name, arena_printf(arena, "clang-%u", llc->major)};
    for (size_t i = 0; i < (compiler_is_library(llc) ? 2 : 1); i++) {
        for (size_t j = 0; j < COUNT_OF(names); j++) {
            const char *path = path_join(arena, folders[i], names[j]);
            if (file_is_program(path))
                return compiler_identify(arena, &clang_kind, path, clang, err);
        }
    }
    return clang_find_installed(arena, llc->major, 0, clang) ||
           compiler_find(arena, &clang_kind, NULL, clang, err);
}

/* clang always includes a header of cuRAND's, which NVIDIA's wheels lack and nothing needs. */
void clang_use_toolkit(Arena *arena, const char *toolkit, StringList *arguments) {
    const char *header = path_join(arena, toolkit, "include/curand_mtgp32_kernel.h");
    if (!file_exists(path_join(arena, toolkit, "include/cuda_runtime.h")) ||
        !folder_exists(path_join(arena, toolkit, "nvvm/libdevice")))
        return;
    LIST_PUSH(arena, arguments, arena_printf(arena, "--cuda-path=%s", toolkit));
    if (file_exists(header))
        return;
    LIST_PUSH(arena, arguments, "-Xclang=-remap-file");
    LIST_PUSH(arena, arguments, arena_printf(arena, "-Xclang=%s;/dev/null", header));
}

/* Left alone, clang looks only in /usr/local/cuda and beside the ptxas on PATH. */
static void find_toolkit(Arena *arena, StringList *arguments) {
    StringList candidates = compiler_candidates(arena, &nvcc_kind);
    uint32_t before = arguments->count;
    for (uint32_t i = 0; i < candidates.count && arguments->count == before; i++)
        clang_use_toolkit(arena, nvcc_toolkit(arena, candidates.items[i]), arguments);
}

extern const char clang_device_library[];
__asm__(".pushsection .rodata\n"
        "clang_device_library:\n"
        ".incbin \"runners/compilers/device_library.hip\"\n"
        ".byte 0\n"
        ".popsection\n");

static const char *hip_prelude(Arena *arena, const Arch *arch, bool has_device_library) {
    return arena_printf(arena, "%s#define LANESMITH_WAVE_SIZE %u\n%s",
                        has_device_library ? "" : "#define LANESMITH_NO_DEVICE_LIBRARY\n",
                        arch->warp_size, clang_device_library);
}

static const char *const common_arguments[] = {
    "--cuda-device-only", "-S", "-emit-llvm", "-O2", "-Xclang", "-disable-llvm-passes", NULL};
static const char *const family_arguments[][5] = {
    [ARCH_NVIDIA] = {"-x", "cuda", "-Wno-unknown-cuda-version", NULL},
    [ARCH_AMD] = {"-x", "hip", "-mcode-object-version=5", NO_DEVICE_LIBRARY, NULL},
};

Stage clang_stage(Arena *arena, const Compiler *clang, const Target *target) {
    static const char *const io_arguments[] = {
        "-fno-crash-diagnostics", "-fuse-cuid=none", "-o", "-", "-", NULL};
    Stage stage = {.compiler = *clang, .io_arguments = io_arguments, .output = &ir_language};
    for (const char *const *argument = family_arguments[target->arch.family]; *argument; argument++)
        LIST_PUSH(arena, &stage.arguments, *argument);
    LIST_PUSH(arena, &stage.arguments, arena_printf(arena, "--offload-arch=%s", target->arch.name));
    for (const char *const *argument = common_arguments; *argument; argument++)
        LIST_PUSH(arena, &stage.arguments, *argument);
    if (target->arch.family == ARCH_AMD)
        stage.prelude = hip_prelude(arena, &target->arch, false);
    else
        find_toolkit(arena, &stage.arguments);
    return stage;
}

Stage clang_stage_with_device_library(Arena *arena, const Stage *stage, const Arch *arch) {
    Stage linked = *stage;
    linked.arguments = (StringList){0};
    bool is_ours = true; /* a user may give it too */
    LIST_EACH(argument, &stage->arguments) {
        if (is_ours && string_equal(*argument, NO_DEVICE_LIBRARY))
            is_ours = false;
        else
            LIST_PUSH(arena, &linked.arguments, *argument);
    }
    linked.prelude = hip_prelude(arena, arch, true);
    return linked;
}

bool clang_lacks_device_library(const StageResult *result) {
    return strstr(result->messages.data, "cannot find ROCm device library");
}

bool clang_lacks_hip_headers(const StageResult *result) {
    return strstr(result->messages.data, NO_HIP_RUNTIME) ||
           strstr(result->messages.data, NO_HIP_HEADER);
}
