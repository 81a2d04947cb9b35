#include "runners/compilers/llvm.h"

#include <stdlib.h>
#include <string.h>

#include "core/base/file.h"
#include "core/ir/ir.h"
#include "core/ir/layout.h"
#include "core/ptx/ptx.h"
#include "runners/compilers/libllvm.h"

enum { OLDEST_SUPPORTED = 19 };

static const DiagnosticRule diagnostic_rules[] = {
    {"is not a recognized processor", BUILD_BAD_SETUP},
    {"Unknown command line argument", BUILD_BAD_SETUP},
    {"unable to get target for", BUILD_BAD_SETUP},
    {"out of memory", BUILD_OUT_OF_MEMORY},
    {"input module is broken", BUILD_BAD_INPUT},
    {"input module cannot be verified", BUILD_BAD_INPUT},
    {"LLVM ERROR: Broken", BUILD_CRASHED, QUOTE_WITH_FIRST_LINE},
    {"Assertion `", BUILD_CRASHED},
    {"Illegal instruction detected", BUILD_CRASHED},
    {"UNREACHABLE executed", BUILD_CRASHED},
    {"LLVM ERROR: ", BUILD_CRASHED},
    {"Running pass '", BUILD_CRASHED, QUOTE_INNERMOST_FRAME},
    {"Running pass \"", BUILD_CRASHED, QUOTE_INNERMOST_FRAME},
    {" <stdin>:", BUILD_BAD_INPUT},
    {"error: ", BUILD_REJECTED},
    {NULL},
};

const CompilerKind opt_kind = {"opt", "LLVM version ", OLDEST_SUPPORTED, diagnostic_rules,
                               .library = &libllvm_opt};
const CompilerKind llc_kind = {"llc",
                               "LLVM version ",
                               OLDEST_SUPPORTED,
                               diagnostic_rules,
                               "Instruction selection used fallback path for ",
                               .library = &libllvm_llc};

/* Debian and others name the pair opt-22 and llc-22. */
static const char *sibling(Arena *arena, const char *path, const char *from, const char *to) {
    const char *name = path_name(path);
    const char *suffix = string_starts_with(name, from) ? name + strlen(from) : "";
    const char *twin = arena_printf(arena, "%s/%s%s", path_folder(arena, path), to, suffix);
    return file_is_program(twin) ? twin : path_folder(arena, path);
}

bool llvm_find(Arena *arena, const char *location, bool needs_opt, Compiler *opt, Compiler *llc,
               Error *err) {
    /* Naming the frames of a crash takes seconds, and the pass is named anyway. */
    setenv("LLVM_DISABLE_SYMBOLIZATION", "1", 0);
    if (location && file_is_program(location) && string_starts_with(path_name(location), "opt"))
        location = sibling(arena, location, "opt", "llc");
    if (!compiler_find(arena, &llc_kind, location, llc, err))
        return false;
    if (compiler_is_library(llc)) {
        *opt = *llc;
        opt->kind = &opt_kind;
        return true;
    }
    *opt = (Compiler){0};
    return compiler_find(arena, &opt_kind, sibling(arena, llc->path, "llc", "opt"), opt, err) ||
           !needs_opt;
}

/* Left alone, llc assumes the oldest PTX that the chip allows, which lacks newer instructions. */
static unsigned ptx_version(const Compiler *compiler, const Arch *arch) {
    static const struct {
        uint32_t least_major;
        unsigned version;
    } newest[] = {{21, 88}, {20, 87}, {0, 85}};
    size_t row = 0;
    while (compiler->major && compiler->major < newest[row].least_major)
        row++;
    return arch->number == 110 ? 90 : newest[row].version;
}

static Stage common_stage(Arena *arena, const Compiler *compiler, const Target *target) {
    static const char *const io_arguments[] = {"-o", "-", NULL};
    Stage stage = {.compiler = *compiler, .io_arguments = io_arguments};
    LIST_PUSH(arena, &stage.arguments, arena_printf(arena, "-mtriple=%s", target->kind->triple));
    LIST_PUSH(arena, &stage.arguments, arena_printf(arena, "-mcpu=%s", target->arch.name));
    if (target->arch.family == ARCH_NVIDIA)
        LIST_PUSH(arena, &stage.arguments,
                  arena_printf(arena, "-mattr=+ptx%u", ptx_version(compiler, &target->arch)));
    LIST_PUSH(arena, &stage.arguments, arena_printf(arena, "-O%u", target->level));
    LIST_EACH(option, &target->options) {
        LIST_PUSH(arena, &stage.arguments, *option);
    }
    return stage;
}

Stage opt_stage(Arena *arena, const Compiler *opt, const Target *target) {
    Stage stage = common_stage(arena, opt, target);
    stage.output = &ir_language;
    LIST_PUSH(arena, &stage.arguments, "-S");
    return stage;
}

/* What llc writes for each family. */
static const struct {
    const Language *output; /* NULL for an object file */
    const char *arguments[3];
} back_ends[] = {
    [ARCH_NVIDIA] = {&ptx_language, {NULL}},
    /* Version 6, the default, needs ROCm 6.3. */
    [ARCH_AMD] = {NULL, {"-filetype=obj", "--amdhsa-code-object-version=5", NULL}},
    [ARCH_X86] = {NULL, {"-filetype=obj", "-relocation-model=pic", NULL}},
};

Stage llc_stage(Arena *arena, const Compiler *llc, const Target *target) {
    Stage stage = common_stage(arena, llc, target);
    ArchFamily family = target->arch.family;
    stage.output = back_ends[family].output;
    for (const char *const *argument = back_ends[family].arguments; *argument; argument++)
        LIST_PUSH(arena, &stage.arguments, *argument);
    if (target->gisel) {
        /* With 2, llc names each function that it cannot select, and compiles the rest. */
        LIST_PUSH(arena, &stage.arguments, "-global-isel");
        LIST_PUSH(arena, &stage.arguments, "-global-isel-abort=2");
    }
    return stage;
}

/* llc replaces a module's datalayout with the one that its own flags give. */
void llvm_stage_fit(Arena *arena, Stage *stage, const Module *module) {
    bool is_llvm = stage->compiler.kind == &opt_kind || stage->compiler.kind == &llc_kind;
    if (is_llvm && module->flags & IR_SHORT_POINTERS)
        LIST_PUSH(arena, &stage->arguments, "-nvptx-short-ptr");
}
