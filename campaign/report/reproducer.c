#include "campaign/report/reproducer.h"

#include <ctype.h>
#include <elf.h>
#include <stdlib.h>
#include <string.h>

#include "campaign/report/host.h"
#include "campaign/report/lit.h"
#include "campaign/report/load_time.h"
#include "campaign/report/nvvm_program.h"
#include "core/base/file.h"
#include "core/base/tool.h"
#include "core/ir/cxx/cxx.h"
#include "core/ir/ir.h"
#include "reducer/cxx/tokens.h"
#include "runners/compilers/clang.h"
#include "runners/compilers/llvm.h"
#include "runners/compilers/nvcc.h"
#include "runners/compilers/nvvm.h"
#include "runners/compilers/ptxas.h"
#include "runners/hardware/cuda/stack.h"
#include "runners/hardware/executor/gpu_stack.h"
#include "runners/hardware/hip/stack.h"
#include "runners/machine/elf.h"

#define HOST_MACRO "HOST_PROGRAM"

typedef struct Writer {
    const Bug *bug;
    Arena *arena;
    const char *stem;
    Reproducer *reproducer;
    Text commands;
} Writer;

#define COMMAND(writer, ...) add_command((writer), (const char *const[]){__VA_ARGS__, NULL})

static void add_command(Writer *writer, const char *const *argv) {
    text_append_command(&writer->commands, argv);
    text_append_char(&writer->commands, '\n');
}

static const char *add_file(Writer *writer, const char *ending, const char *purpose,
                            Bytes contents) {
    ReportFile file = {arena_printf(writer->arena, "%s-%s", writer->stem, ending), purpose,
                       contents};
    LIST_PUSH(writer->arena, &writer->reproducer->files, file);
    return file.name;
}

static const char *add_product(Writer *writer, const char *ending) {
    const char *name = arena_printf(writer->arena, "%s-%s", writer->stem, ending);
    LIST_PUSH(writer->arena, &writer->reproducer->products, name);
    return name;
}

/* The commands run in another folder. A program's own name stays: lld acts on it. */
static const char *absolute_program(Arena *arena, const char *path) {
    char *folder = *path == '/' ? NULL : realpath(path_folder(arena, path), NULL);
    const char *absolute = folder ? path_join(arena, folder, path_name(path)) : path;
    free(folder);
    return absolute;
}

static const char *compiler_folder(const Writer *writer) {
    const Pipeline *pipeline = &writer->bug->pipeline;
    const Compiler *last = &pipeline->stages[pipeline->count - 1].compiler;
    if (last->kind == &nvvm_kind)
        return path_join(writer->arena, nvvm_toolkit(writer->arena, last), "bin");
    return path_folder(writer->arena, judge_compiler_path(writer->bug->judge));
}

/* The copy beside the compiler under test, or else any that is installed, or else the reader's. */
static const char *companion(const Writer *writer, const char *name) {
    if (library_has_name(llc_kind.library, judge_compiler_path(writer->bug->judge)))
        return name; /* an older one may not read what this LLVM writes */
    Error missing;
    const char *path = tool_find(writer->arena, name, compiler_folder(writer), &missing);
    return path ? absolute_program(writer->arena, path) : name;
}

static const char *product_of(const Bug *bug, const Stage *stage) {
    if (stage->compiler.kind == &clang_kind)
        return "kernel.ll";
    if (stage->output)
        return stage->output == &ir_language ? "kernel.opt.ll" : "kernel.ptx";
    return judge_target(bug->judge)->arch.family == ARCH_NVIDIA ? "kernel.cubin" : "kernel.o";
}

/* Builds a program that stands for the library. In every layout, nvvm.h is in ../include. */
static const char *build_nvvm_program(Writer *writer, const Compiler *nvvm) {
    Arena *arena = writer->arena;
    const char *library = absolute_program(arena, nvvm->path);
    const char *folder = path_folder(arena, library);
    const char *source = add_file(writer, "nvvm.c", "compiles it with libNVVM",
                                  bytes_of_string(nvvm_program_source));
    const char *program = add_product(writer, "nvvm");
    COMMAND(writer, "cc", "-I", path_join(arena, path_folder(arena, folder), "include"), source,
            library, "-Xlinker", "-rpath", "-Xlinker", folder, "-o", program);
    return path_join(arena, ".", program);
}

/* A library cannot be run. For a libLLVM, the reader's programs of that version stand in. */
static const char *program_of(Writer *writer, const Compiler *compiler) {
    if (compiler->kind == &nvvm_kind)
        return build_nvvm_program(writer, compiler);
    if (!compiler_is_library(compiler))
        return absolute_program(writer->arena, compiler->path);
    text_printf(&writer->commands, "# The %s on PATH must be that of LLVM %s.\n",
                compiler->kind->name, compiler->version);
    return compiler->kind->name;
}

static void add_lowering(Writer *writer, const Stage *stage, const char *input) {
    Arena *arena = writer->arena;
    const char *version = ptxas_lowered_version(arena, &stage->compiler, &stage[-1].compiler);
    if (version)
        COMMAND(writer, "sed", "-i", arena_printf(arena, "s/^\\.version .*/.version %s/", version),
                input);
}

/* Returns the last stage's output. */
static const char *add_compilation(Writer *writer, const char *input) {
    const Pipeline *pipeline = &writer->bug->pipeline;
    for (const Stage *stage = pipeline->stages; stage < pipeline->stages + pipeline->count;
         stage++) {
        const char *output = add_product(writer, product_of(writer->bug, stage));
        if (stage > pipeline->stages)
            add_lowering(writer, stage, input);
        text_append_shell_word(&writer->commands, program_of(writer, &stage->compiler));
        if (stage->prelude && bug_starts_from_cxx(writer->bug)) {
            text_append(&writer->commands, " -include ");
            text_append_shell_word(
                &writer->commands,
                add_file(writer, "prelude.h",
                         "goes before it, for what this clang and HIP's headers lack",
                         bytes_of_string(stage->prelude)));
        }
        LIST_EACH(argument, &stage->arguments) {
            text_append_char(&writer->commands, ' ');
            text_append_shell_word(&writer->commands, *argument);
        }
        text_append_char(&writer->commands, ' ');
        COMMAND(writer, input, "-o", output);
        input = output;
    }
    return input;
}

/* A host program finds the kernel and its variables by name, which it cannot if they are hidden. */
static void export_hidden_symbols(Writer *writer, const char *code, const char *visibility) {
    const Bug *bug = writer->bug;
    const Outcome *expected = &bug->judgement.expected;
    Arena *arena = writer->arena;
    ElfFile object;
    Error unused; /* load_time_check has read it before */
    if (!elf_file_read(arena, bug->build.outputs[bug->pipeline.count - 1], &object, &unused))
        return;
    StringList names = {0};
    LIST_PUSH(arena, &names, reproducer_kernel_name(bug));
    for (uint32_t i = bug->kernel.launches.items->args.count; i < expected->buffer_count; i++)
        LIST_PUSH(arena, &names, expected->buffers[i].variable);
    LIST_EACH(name, &names) {
        const ElfSymbol *symbol = elf_file_symbol(&object, *name);
        if (symbol && ELF64_ST_VISIBILITY(symbol->other) == STV_HIDDEN)
            COMMAND(writer, companion(writer, "llvm-objcopy"),
                    arena_printf(arena, "--set-symbol-visibility=%s=%s", *name, visibility), code);
    }
}

/* For NVIDIA, the kernel's source and the host program are one file. They are its two branches, so
 * the host's compiler sees none of the kernel's file, which may hold anything. */
static bool holds_host(const Bug *bug) {
    Arena scratch = {0};
    bool holds = bug->pipeline.stages[0].compiler.kind == &nvcc_kind &&
                 verdict_blames_code(bug->judgement.verdict);
    if (holds) {
        CxxTokens tokens = tokens_read(&scratch, bug->source.data);
        holds = tokens_close_conditionals(&tokens);
    }
    arena_free(&scratch);
    return holds;
}

static const char *join_host(Writer *writer, Bytes host) {
    ReportFile *kernel = writer->reproducer->files.items;
    kernel->purpose =
        "the kernel; and with `-D" HOST_MACRO "`, a program that runs it and prints the "
        "expected and the actual values";
    kernel->contents = bytes_of_string(
        arena_printf(writer->arena, "#ifndef " HOST_MACRO "\n%s\n\n#else\n%s#endif\n",
                     kernel->contents.data, host.data));
    return kernel->name;
}

/* Each of these builds the host program, and returns the file that it loads. */
typedef const char *HostBuilder(Writer *writer, const char *code, const char *source,
                                const char *program);

static const char *build_for_cuda(Writer *writer, const char *code, const char *source,
                                  const char *program) {
    const Pipeline *pipeline = &writer->bug->pipeline;
    const char *cubin = code;
    if (pipeline->stages[pipeline->count - 1].output) {
        const char *arch = judge_target(writer->bug->judge)->arch.name;
        cubin = add_product(writer, "kernel.cubin");
        COMMAND(writer, companion(writer, "ptxas"), arena_printf(writer->arena, "-arch=%s", arch),
                "-O0", code, "-o", cubin);
    }
    COMMAND(writer, companion(writer, "nvcc"), source, "-o", program, "-lcuda",
            holds_host(writer->bug) ? "-D" HOST_MACRO : NULL);
    return cubin;
}

static const char *build_for_hip(Writer *writer, const char *code, const char *source,
                                 const char *program) {
    const char *image = add_product(writer, "kernel.hsaco");
    export_hidden_symbols(writer, code, "protected");
    COMMAND(writer, companion(writer, "ld.lld"), "-shared", code, "-o", image);
    COMMAND(writer, "c++", "-D__HIP_PLATFORM_AMD__", "-I/opt/rocm/include", "-x", "c++", source,
            "-o", program, "-L/opt/rocm/lib", "-Wl,-rpath,/opt/rocm/lib", "-lamdhip64");
    return image;
}

static const char *build_for_x86(Writer *writer, const char *code, const char *source,
                                 const char *program) {
    const Bug *bug = writer->bug;
    Bytes object = bug->build.outputs[bug->pipeline.count - 1];
    const char *library = add_product(writer, "kernel.so");
    const char *clang = path_join(writer->arena, compiler_folder(writer), "clang");
    const char *atomics =
        memmem(object.data, object.size, "__atomic_", strlen("__atomic_")) ? "-latomic" : NULL;
    export_hidden_symbols(writer, code, "default");
    /* Or a function of the kernel's that is named `system` would give way to the C library's. */
    const char *own_first = "-Wl,-Bsymbolic";
    /* An older libgcc lacks the conversions of bfloat. */
    if (file_is_program(clang))
        COMMAND(writer, absolute_program(writer->arena, clang), "--rtlib=compiler-rt", "-shared",
                own_first, code, "-o", library, "-lm", atomics);
    else
        COMMAND(writer, "cc", "-shared", own_first, code, "-o", library, "-lm", atomics);
    COMMAND(writer, "cc", source, "-o", program, "-ldl");
    return library;
}

static uint64_t stack_limit(Arena *arena, const Bug *bug) {
    const Outcome *expected = &bug->judgement.expected;
    const char *kernel = reproducer_kernel_name(bug);
    /* PTX has no frames to read, so they are guessed. */
    StackUse use = {DEPTH_WITHOUT_RECURSION, expected->alloca_bytes > 0, .largest_frame = 1 << 10};
    ElfFile image;
    Error not_elf;
    if (elf_file_read(arena, bug->build.outputs[bug->pipeline.count - 1], &image, &not_elf))
        use = image.machine == EM_CUDA ? cubin_stack_use(&image, kernel)
                                       : code_object_stack_use(&image, kernel);
    return gpu_stack_limit(use, expected->call_depth, expected->alloca_bytes);
}

static void add_host(Writer *writer, const char *code) {
    static const struct {
        const char *ending;
        HostBuilder *build;
    } hosts[] = {[ARCH_NVIDIA] = {"host.cu", build_for_cuda},
                 [ARCH_AMD] = {"host.hip", build_for_hip},
                 [ARCH_X86] = {"host.c", build_for_x86}};
    const Bug *bug = writer->bug;
    Arena *arena = writer->arena;
    ArchFamily family = judge_target(bug->judge)->arch.family;
    Text text = {0};
    host_print(family, reproducer_kernel_name(bug), bug->kernel.launches.items,
               &bug->judgement.expected, stack_limit(arena, bug), &text);
    Bytes host = text_finish(&text, arena);
    const char *source =
        holds_host(bug) ? join_host(writer, host)
                        : add_file(writer, hosts[family].ending,
                                   "runs it, and prints the expected and the actual values", host);
    const char *program = add_product(writer, "host");
    const char *image = hosts[family].build(writer, code, source, program);
    COMMAND(writer, path_join(arena, ".", program), path_join(arena, ".", image));
}

static const char *plain_stem(Arena *arena, const char *stem) {
    char *plain = arena_string(arena, *stem ? stem : "report");
    for (char *c = plain; *c; c++)
        if (!isalnum((unsigned char)*c) && (c == plain || !strchr(".-", *c)))
            *c = '_';
    return plain;
}

/* nvcc names an unnamed namespace after the file and the run. */
static bool check_kernel_name(const Bug *bug, Error *err) {
    return bug->pipeline.stages[0].compiler.kind != &nvcc_kind ||
           !verdict_blames_code(bug->judgement.verdict) ||
           !strstr(reproducer_kernel_name(bug), "_GLOBAL__N_") ||
           FAIL(err, "the kernel is in an unnamed namespace, so a host program could not find its "
                     "symbol; reduce it first, or take it out of the namespace");
}

bool reproducer_create(const Bug *bug, Arena *arena, const char *stem, Reproducer *reproducer,
                       Error *err) {
    *reproducer = (Reproducer){0};
    if (!load_time_check(bug, err) || !check_kernel_name(bug, err))
        return false;
    Writer writer = {bug, arena, plain_stem(arena, stem), reproducer};
    const char *ending =
        arena_printf(arena, "kernel%s",
                     bug_starts_from_cxx(bug) ? cxx_extension(judge_target(bug->judge)->arch.family)
                                              : bug->kernel.module->language->extension);
    const char *code =
        add_compilation(&writer, add_file(&writer, ending, "the kernel", bug->source));
    if (verdict_blames_code(bug->judgement.verdict))
        add_host(&writer, code);
    reproducer->commands = text_finish(&writer.commands, arena).data;
    add_file(
        &writer, "run.sh", "these commands",
        bytes_of_string(arena_printf(arena, "#!/bin/sh\nset -e\ncd -- \"$(dirname -- \"$0\")\"\n%s",
                                     reproducer->commands)));
    if (lit_test_applies(bug))
        add_file(&writer, "test.ll",
                 "a lit test of the stage at fault, which fails until it is mended",
                 bytes_of_string(""));
    return true;
}

bool reproducer_write_test(const Bug *bug, Arena *arena, const Localization *localization,
                           Reproducer *reproducer, Error *err) {
    if (!lit_test_applies(bug))
        return true;
    Text text = {0};
    bool ok = lit_test_print(bug, localization, &text, err);
    reproducer->files.items[reproducer->files.count - 1].contents = text_finish(&text, arena);
    return ok;
}

const char *reproducer_kernel_name(const Bug *bug) {
    const Module *module = bug->kernel.module;
    Error unused; /* the judge has found it before */
    uint32_t entry = module_find_kernel(module, bug->kernel.launches.items->kernel, &unused);
    return module->functions.items[entry].name;
}

const char *report_stem(Arena *arena, const char *path) {
    const char *name = path_name(path), *dot = strrchr(name, '.');
    return dot ? arena_substring(arena, name, (size_t)(dot - name)) : name;
}

static const char *beside(Arena *arena, const char *path, const char *name) {
    return arena_printf(arena, "%.*s%s", (int)(path_name(path) - path), path, name);
}

void report_add_reproducer(Arena *arena, const Reproducer *reproducer, OutputFile *report) {
    report->companions.count = 0;
    LIST_EACH(file, &reproducer->files) {
        LIST_PUSH(arena, &report->companions,
                  (Companion){beside(arena, report->path, file->name), file->contents});
    }
    LIST_EACH(name, &reproducer->products) {
        LIST_PUSH(arena, &report->companions, (Companion){beside(arena, report->path, *name)});
    }
}
