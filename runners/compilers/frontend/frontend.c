#include "runners/compilers/frontend/frontend.h"

#include <ctype.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <xxhash.h>

#include "core/base/file.h"
#include "core/ir/cxx/cxx.h"
#include "core/ir/table.h"
#include "core/program/cxx_name.h"
#include "runners/compilers/clang.h"
#include "runners/compilers/frontend/includes.h"
#include "runners/compilers/nvcc.h"
#include "runners/compilers/pipeline.h"

enum { DEFAULT_CPU_SECONDS = 300, MOST_RULE_BYTES = 1 << 30 };

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* A name that needs no escapes in a #line, a .file or a DIFile. */
static const char *plain_name(Arena *arena, const char *path) {
    char *name = arena_string(arena, string_equal(path, "-") ? "stdin" : path_name(path));
    for (char *at = name; *at; at++)
        if (!isalnum((unsigned char)*at) && !strchr(".-+ ", *at))
            *at = '_';
    return name;
}

static void add_words(Arena *arena, StringList *list, const char *const *words) {
    for (; *words; words++)
        LIST_PUSH(arena, list, *words);
}

/* One run of a front end that also prints its search list, and writes a rule for make. */
typedef struct Compilation {
    const CxxSource *source;
    const FrontendRequest *request;
    FrontendOutput *output;
    const char *rule_path;
    StringList while_compiling, despite_missing_headers; /* the arguments for either kind of run */
} Compilation;

/* nvcc reaches the source's folder through a link, whose name is ours. */
static bool prepare_nvcc(Compilation *compilation, const char *scratch, Error *err) {
    Arena *arena = compilation->source->arena;
    char folder[PATH_MAX];
    const char *headers = path_join(arena, scratch, "headers");
    if (realpath(path_folder(arena, compilation->source->path), folder) &&
        symlink(folder, headers) != 0)
        return FAIL_ERRNO(err, "cannot create %s", headers);
    const char *to_rule = arena_printf(arena, "-Xcompiler=-MF,\"%s\"", compilation->rule_path);
    add_words(arena, &compilation->while_compiling,
              WORDS("-Xcompiler=-Xpreprocessor,-v,-MD", to_rule, "-I", headers));
    add_words(arena, &compilation->despite_missing_headers,
              WORDS("-Xcompiler=-M,-MG", to_rule, "-I", headers));
    return true;
}

/* The driver drops -MD for device code, so these go straight to the front end. */
static void prepare_clang(Compilation *compilation) {
    Arena *arena = compilation->source->arena;
    const char *const *common =
        WORDS("-Xclang", "-dependency-file", "-Xclang", compilation->rule_path, "-Xclang", "-MT",
              "-Xclang", "kernel", "-Xclang", "-sys-header-deps", "-iquote",
              path_folder(arena, compilation->source->path));
    add_words(arena, &compilation->while_compiling, common);
    add_words(arena, &compilation->while_compiling, WORDS("-Xclang", "-v"));
    add_words(arena, &compilation->despite_missing_headers, common);
    add_words(arena, &compilation->despite_missing_headers,
              WORDS("-E", "-Xclang", "-MG", "-Xclang", "-disable-pragma-debug-crash"));
}

/* Warnings are off: they quote the source, which could pass for the compiler's own words. */
static bool invoke(const Compilation *compilation, const StringList *arguments, StageResult *result,
                   Error *err) {
    Arena *arena = compilation->source->arena;
    Stage stage = compilation->output->stage;
    StringList hidden = {0};
    LIST_PUSH(arena, &hidden, "-w");
    LIST_EACH(argument, arguments) {
        LIST_PUSH(arena, &hidden, *argument);
    }
    add_words(arena, &hidden, stage.io_arguments);
    LIST_PUSH(arena, &hidden, NULL);
    stage.io_arguments = hidden.items;
    const char *input = arena_printf(arena, "#line 1 \"%s\"\n%s\n", compilation->output->name,
                                     compilation->source->text.data);
    double seconds = compilation->request->cpu_seconds;
    *result = (StageResult){.messages = bytes_of_string("")};
    return stage_run(arena, &stage, bytes_of_string(input),
                     seconds > 0 ? seconds : DEFAULT_CPU_SECONDS, result, err);
}

/* Sets the output's `outside` and `source_hash`, and takes the search list off the messages. */
static bool review_includes(const Compilation *compilation, StageResult *result, Error *err) {
    const CxxSource *source = compilation->source;
    Arena *arena = source->arena;
    FrontendOutput *output = compilation->output;
    IncludeLog log = {path_folder(arena, source->path), source->options};
    result->messages =
        bytes_of_string(includes_take_search_list(arena, result->messages.data, &log.searched));
    output->source_hash = XXH3_64bits(source->text.data, source->text.size);
    if (!log.searched.count && result->status != BUILD_OK)
        return true; /* it failed before it read the source */
    /* A missing header or a crash ends the run before the rule is written. */
    log.lists_missing = !file_exists(compilation->rule_path);
    /* While clang lists files, it takes one that #embed lacks as empty, and says nothing. */
    if (log.lists_missing && result->status == BUILD_OK)
        return FAIL(err, "`%s` did not find a file that #embed names", output->command);
    if (log.lists_missing)
        (void)invoke(compilation, &compilation->despite_missing_headers, &(StageResult){0}, err);
    Bytes rule;
    if (!file_read(arena, compilation->rule_path, MOST_RULE_BYTES, &rule, err))
        return FAIL(err, "`%s` failed, and did not list the files that it read", output->command);
    log.rule = rule.data;
    Includes includes = includes_review(arena, &log);
    output->outside = includes.outside;
    output->own_headers = includes.own;
    output->source_hash = XXH3_64bits_withSeed(source->text.data, source->text.size, includes.hash);
    return true;
}

/* For a line such as "   12 | text", gcc opens whatever file a #line names. */
static const char *without_gcc_excerpts(Arena *arena, const char *messages) {
    Text kept = {0};
    for (char *rest = arena_string(arena, messages); rest;) {
        const char *line = strsep(&rest, "\n");
        if (line[strspn(line, " +0123456789")] != '|')
            text_printf(&kept, "%s\n", line);
    }
    return text_finish(&kept, arena).data;
}

static const char *describe_failure(Arena *arena, const FrontendOutput *output,
                                    const StageResult *result) {
    Error reason;
    if (!frontend_check_includes(output, &reason))
        return arena_printf(arena, "`%s` ended with %s. Its messages are withheld, since %s",
                            output->command, result->end, reason.message);
    const char *messages = output->stage.compiler.kind == &nvcc_kind
                               ? without_gcc_excerpts(arena, result->messages.data)
                               : result->messages.data;
    if (frontend_broke(output))
        return result->detail;
    int length = (int)strlen(messages);
    while (length && messages[length - 1] == '\n')
        length--;
    return arena_printf(arena, "`%s` ended with %s\n%.*s", output->command, result->end, length,
                        messages);
}

static const char *command_of(Arena *arena, const Stage *stage, const char *path) {
    Text command = {0};
    text_append_shell_word(&command, path_name(stage->compiler.path));
    LIST_EACH(word, &stage->arguments) {
        text_append_char(&command, ' ');
        text_append_shell_word(&command, *word);
    }
    text_append_char(&command, ' ');
    text_append_shell_word(&command, path);
    return text_finish(&command, arena).data;
}

/* The pipeline's stage, with a line table and the request's options. */
static Stage stage_for(Arena *arena, const FrontendRequest *request) {
    Compiler compiler = *request->compiler;
    compiler.path = arena_string(arena, compiler.path);
    compiler.version = arena_string(arena, compiler.version);
    bool is_nvcc = compiler.kind == &nvcc_kind;
    Stage stage = (is_nvcc ? nvcc_stage : clang_stage)(arena, &compiler, request->target);
    LIST_PUSH(arena, &stage.arguments, is_nvcc ? "-lineinfo" : "-gline-tables-only");
    LIST_EACH(option, &request->options) {
        LIST_PUSH(arena, &stage.arguments, arena_string(arena, *option));
    }
    return stage;
}

/* HIP gets ROCm's device library if clang finds it, which its driver says at once. */
static bool run_stage(const Compilation *compilation, StageResult *result, Error *err) {
    const CxxSource *source = compilation->source;
    FrontendOutput *output = compilation->output;
    const Target *target = compilation->request->target;
    if (target->arch.family == ARCH_AMD) {
        Stage plain = output->stage;
        output->stage = clang_stage_with_device_library(source->arena, &plain, &target->arch);
        bool has_run = invoke(compilation, &compilation->while_compiling, result, err);
        if (!clang_lacks_device_library(result)) {
            output->command = command_of(source->arena, &output->stage, source->path);
            return has_run;
        }
        output->stage = plain;
    }
    return invoke(compilation, &compilation->while_compiling, result, err);
}

static bool compile_in(const char *scratch, Compilation *compilation, Error *err) {
    Arena *arena = compilation->source->arena;
    FrontendOutput *output = compilation->output;
    compilation->rule_path = path_join(arena, scratch, "rule");
    if (output->stage.compiler.kind != &nvcc_kind)
        prepare_clang(compilation);
    else if (!prepare_nvcc(compilation, scratch, err))
        return false;
    StageResult result;
    Error failure;
    bool has_run = run_stage(compilation, &result, &failure);
    if (!has_run && !result.end)
        return FAIL(err, "%s", failure.message);
    if (clang_lacks_hip_headers(&result))
        return FAIL(err, "HIP's headers were not found: install ROCm, or apt-get install "
                         "libamdhip64-dev");
    if (!review_includes(compilation, &result, err))
        return false;
    if (!has_run)
        return FAIL(err, "%s",
                    output->outside ? describe_failure(arena, output, &result) : failure.message);
    output->status = result.status;
    output->text = result.status == BUILD_OK ? result.output : (Bytes){0};
    output->problem = result.status == BUILD_OK ? NULL : describe_failure(arena, output, &result);
    return true;
}

/* CUDA's atomicAdd and its kin are relaxed. clang's headers write them as seq_cst, in functions
 * such as __iAtomicAdd, and a later stage that drops that ordering still does what the source asks.
 */
static void relax_cuda_atomics(Arena *arena, Module *module) {
    LIST_EACH(function, &module->functions) {
        if (!strstr(function->name, "Atomic") ||
            !string_starts_with(cxx_name(arena, function->name), "__"))
            continue;
        LIST_EACH(block, &function->blocks) {
            LIST_EACH(instr, &block->instrs) {
                IrAction action = ir_op_of(instr)->action;
                if (action == IR_DO_UPDATE || action == IR_DO_COMPARE_SWAP)
                    instr->choices[IR_CHOICE_ORDERING] = ORDER_RELAXED;
                if (action == IR_DO_COMPARE_SWAP)
                    instr->choices[IR_CHOICE_FAILURE_ORDERING] = ORDER_RELAXED;
            }
        }
    }
}

/* CUDA defines __mul24 as the product's low bits, yet libdevice promises that it has no others. */
static void let_mul24_wrap(Module *module) {
    uint32_t index = module_find_function(module, "__nv_mul24");
    if (index == NO_INDEX)
        return;
    LIST_EACH(block, &module->functions.items[index].blocks) {
        LIST_EACH(instr, &block->instrs) {
            instr->flags &= ~IR_NSW;
        }
    }
}

static void read_module(Arena *arena, FrontendOutput *output) {
    Source source = {arena_printf(arena, "the output of `%s`", output->command), output->text};
    Error refusal;
    output->module = output->stage.output->read(arena, &source, &refusal);
    output->problem = output->module ? NULL : arena_string(arena, refusal.message);
    if (output->module && output->stage.output == &ir_language &&
        output->arch.family == ARCH_NVIDIA) {
        relax_cuda_atomics(arena, output->module);
        let_mul24_wrap(output->module);
    }
}

bool frontend_find(Arena *arena, const Target *target, Compiler *compiler, Error *err) {
    Toolchain tools = {0};
    if (!target->kind->has_frontend)
        return FAIL(err, "%s compiles LLVM IR, and this is C++; use -t ptxas, nvptx or amdgpu",
                    target->kind->name);
    if (!toolchain_complete(arena, target, &cxx_language, &tools, err))
        return false;
    *compiler = tools.frontend;
    return true;
}

CxxSource *cxx_source_create(Arena *arena, const char *path, Bytes text, StringList options) {
    CxxSource *source = ARENA_NEW(arena, CxxSource);
    *source = (CxxSource){arena, path, text, options};
    return source;
}

static bool is_output_of(const FrontendOutput *output, const Stage *stage) {
    Arena scratch = {0};
    bool is_same = string_equal(output->stage.compiler.path, stage->compiler.path) &&
                   string_equal(output->request, command_of(&scratch, stage, ""));
    arena_free(&scratch);
    return is_same;
}

const FrontendOutput *frontend_compile(CxxSource *source, const FrontendRequest *request,
                                       Error *err) {
    Arena *arena = source->arena;
    Stage stage = stage_for(arena, request);
    LIST_EACH(output, &source->outputs) {
        if (is_output_of(*output, &stage))
            return *output;
    }
    FrontendOutput *output = ARENA_NEW(arena, FrontendOutput);
    *output = (FrontendOutput){.stage = stage,
                               .arch = request->target->arch,
                               .command = command_of(arena, &stage, source->path),
                               .request = command_of(arena, &stage, ""),
                               .name = plain_name(arena, source->path)};
    const char *scratch = folder_create_temporary(arena, err);
    if (!scratch)
        return NULL;
    bool ok = compile_in(scratch, &(Compilation){source, request, output}, err);
    folder_remove(scratch, &(Error){""});
    if (!ok)
        return NULL;
    if (output->status == BUILD_OK)
        read_module(arena, output);
    LIST_PUSH(arena, &source->outputs, output);
    return output;
}

bool frontend_check_includes(const FrontendOutput *output, Error *err) {
    if (!output->outside)
        return true;
    Arena scratch = {0};
    Text option = {0};
    text_append_shell_word(&option,
                           arena_printf(&scratch, "-I%s", path_folder(&scratch, output->outside)));
    error_set(err,
              "%s includes %s, from outside its folder. If that file may be shown to others, "
              "allow its folder with --source-option %s",
              output->name, output->outside, text_finish(&option, &scratch).data);
    arena_free(&scratch);
    return false;
}
