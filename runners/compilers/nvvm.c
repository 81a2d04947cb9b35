#include "runners/compilers/nvvm.h"

#include <string.h>

#include "core/base/file.h"
#include "core/ir/nvvm_ir.h"
#include "core/ptx/ptx.h"

enum { OLDEST_SUPPORTED = 13 };

#define MODERN_DIALECT_OPTION "-nvvm-latest"

/* The functions of NVIDIA's nvvm.h. Each but the last returns an nvvmResult, which is 0 on success.
 */
typedef struct NvvmProgram NvvmProgram;
typedef struct NvvmApi {
    int (*create)(NvvmProgram **program);
    int (*add_module)(NvvmProgram *program, const char *text, size_t size, const char *name);
    int (*compile)(NvvmProgram *program, int option_count, const char *const *options);
    int (*result_size)(NvvmProgram *program, size_t *size);
    int (*result)(NvvmProgram *program, char *buffer);
    int (*log_size)(NvvmProgram *program, size_t *size);
    int (*log)(NvvmProgram *program, char *buffer);
    const char *(*error_name)(int result);
} NvvmApi;

static void bind_api(const LibraryCall *call, NvvmApi *nvvm) {
    const LibrarySymbol symbols[] = {
        {"nvvmCreateProgram", &nvvm->create},     {"nvvmAddModuleToProgram", &nvvm->add_module},
        {"nvvmCompileProgram", &nvvm->compile},   {"nvvmGetCompiledResultSize", &nvvm->result_size},
        {"nvvmGetCompiledResult", &nvvm->result}, {"nvvmGetProgramLogSize", &nvvm->log_size},
        {"nvvmGetProgramLog", &nvvm->log},        {"nvvmGetErrorString", &nvvm->error_name},
    };
    const char *missing = library_bind(call, symbols, COUNT_OF(symbols));
    if (missing)
        library_refuse("it has no %s", missing);
}

static const char *fetch(Arena *arena, NvvmProgram *program,
                         int (*size_of)(NvvmProgram *, size_t *),
                         int (*copy)(NvvmProgram *, char *)) {
    size_t size = 0;
    if (size_of(program, &size))
        return "";
    char *text = ARENA_ARRAY(arena, char, size + 1);
    return copy(program, text) ? "" : text;
}

static int compile(const LibraryCall *call, Bytes input, const char *const *options) {
    NvvmApi nvvm;
    bind_api(call, &nvvm);
    int count = 0;
    while (options[count])
        count++;
    NvvmProgram *program = NULL;
    int result = nvvm.create(&program);
    if (result)
        library_refuse("%s", nvvm.error_name(result));
    result = nvvm.add_module(program, input.data, input.size, "<stdin>");
    if (!result)
        result = nvvm.compile(program, count, options);
    library_write_message("%s", fetch(call->arena, program, nvvm.log_size, nvvm.log));
    if (result) {
        library_write_message("\n%s\n", nvvm.error_name(result));
        return 1;
    }
    library_write_output(
        bytes_of_string(fetch(call->arena, program, nvvm.result_size, nvvm.result)));
    return 0;
}

/* nvvmVersion gives 2.0 for all. The toolkit's version stands at the head of any PTX. */
static int nvvm_main(const LibraryCall *call) {
    if (call->arguments[0] && string_equal(call->arguments[0], "--version"))
        return compile(call, nvvm_adapt_text(call->arena, bytes_of_string("")),
                       (const char *const[]){NULL});
    return compile(call, call->input, call->arguments);
}

/* A toolkit keeps it in the first, and NVIDIA's wheels in the second. The rest serve for a folder
 * inside either. */
static const char *const folders[] = {"nvvm/lib64",    "lib",    "lib64",
                                      "../nvvm/lib64", "../lib", NULL};
static const LibraryDriver driver = {"libnvvm.so*", folders, nvvm_main};

static const DiagnosticRule diagnostic_rules[] = {
    {"is an unsupported option", BUILD_BAD_SETUP},
    {"NVVM_ERROR_INVALID_OPTION", BUILD_BAD_SETUP, QUOTE_WITH_FIRST_LINE},
    {"NVVM_ERROR_OUT_OF_MEMORY", BUILD_OUT_OF_MEMORY},
    {"out of memory", BUILD_OUT_OF_MEMORY},
    {"Cannot select", BUILD_CRASHED},
    {"LLVM ERROR: ", BUILD_CRASHED},
    {": parse ", BUILD_BAD_INPUT},
    {"error: ", BUILD_REJECTED},
    {NULL},
};

const CompilerKind nvvm_kind = {.name = "nvvm",
                                .version_marker = ", V",
                                .least_major = OLDEST_SUPPORTED,
                                .diagnostic_rules = diagnostic_rules,
                                .library = &driver};

static bool has_option(const Target *target, const char *start) {
    LIST_EACH(option, &target->options) {
        if (string_starts_with(*option, start))
            return true;
    }
    return false;
}

bool nvvm_find(Arena *arena, const Target *target, Compiler *nvvm, Error *err) {
    const char *arch = target->arch.name;
    if (target->arch.number < target->kind->oldest_arch &&
        !has_option(target, MODERN_DIALECT_OPTION))
        return FAIL(err,
                    "for %s, libNVVM reads only the IR of LLVM 7, which lanesmith does not write. "
                    "Use nvvm:sm_100 or later; ptxas:%s:c++, which reaches it through nvcc; or "
                    "nvvm:%s:" MODERN_DIALECT_OPTION " with a libNVVM that has this option",
                    arch, arch, arch);
    return compiler_find(arena, &nvvm_kind, target_location(target), nvvm, err);
}

const char *nvvm_toolkit(Arena *arena, const Compiler *nvvm) {
    const char *folder = path_folder(arena, nvvm->path);
    return path_folder(arena, string_ends_with(folder, "nvvm/lib64") ? path_folder(arena, folder)
                                                                     : folder);
}

Stage nvvm_stage(Arena *arena, const Compiler *nvvm, const Target *target) {
    static const char *const io_arguments[] = {NULL};
    Stage stage = {.compiler = *nvvm, .io_arguments = io_arguments, .output = &ptx_language};
    LIST_PUSH(arena, &stage.arguments,
              arena_printf(arena, "-arch=compute_%s", target->arch.name + strlen("sm_")));
    LIST_PUSH(arena, &stage.arguments, arena_printf(arena, "-opt=%u", target->level));
    /* By default it fuses products and sums that lack the flag `contract`. */
    if (!has_option(target, "-fma="))
        LIST_PUSH(arena, &stage.arguments, "-fma=0");
    LIST_EACH(option, &target->options) {
        LIST_PUSH(arena, &stage.arguments, *option);
    }
    return stage;
}
