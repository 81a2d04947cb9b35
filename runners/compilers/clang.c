#include "runners/compilers/clang.h"

#include "core/ir/ir.h"

enum { OLDEST_SUPPORTED = 19 };

static const DiagnosticRule diagnostic_rules[] = {
    {"cannot find HIP runtime", BUILD_BAD_SETUP},
    {"'hip/hip_runtime.h' file not found", BUILD_BAD_SETUP},
    {"cannot find CUDA installation", BUILD_BAD_SETUP},
    {"cannot find libdevice", BUILD_BAD_SETUP},
    {"invalid target ID", BUILD_BAD_SETUP},
    {"unsupported CUDA gpu architecture", BUILD_BAD_SETUP},
    {"unsupported HIP gpu architecture", BUILD_BAD_SETUP},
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

extern const char clang_device_library[];
__asm__(".pushsection .rodata\n"
        "clang_device_library:\n"
        ".incbin \"runners/compilers/device_library.hip\"\n"
        ".byte 0\n"
        ".popsection\n");

const char *clang_hip_prelude(Arena *arena, const Arch *arch, bool has_device_library) {
    return arena_printf(arena, "%s#define LANESMITH_WAVE_SIZE %u\n%s",
                        has_device_library ? "" : "#define LANESMITH_NO_DEVICE_LIBRARY\n",
                        arch->warp_size, clang_device_library);
}

static const char *const common_arguments[] = {
    "--cuda-device-only", "-S", "-emit-llvm", "-O2", "-Xclang", "-disable-llvm-passes", NULL};
static const char *const family_arguments[][5] = {
    [ARCH_NVIDIA] = {"-x", "cuda", "-Wno-unknown-cuda-version", NULL},
    [ARCH_AMD] = {"-x", "hip", "-mcode-object-version=5", "-nogpulib", NULL},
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
        stage.prelude = clang_hip_prelude(arena, &target->arch, false);
    return stage;
}
