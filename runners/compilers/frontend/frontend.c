#include "runners/compilers/frontend/frontend.h"

#include <ctype.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <xxhash.h>

#include "core/base/file.h"
#include "core/base/process.h"
#include "core/ir/cxx/cxx.h"
#include "runners/compilers/clang.h"
#include "runners/compilers/frontend/includes.h"
#include "runners/compilers/pipeline.h"

enum { CPU_SECONDS = 300, WALL_SECONDS = 1500 };
#define MEMORY_BYTES ((size_t)8 << 30)

/* A name that needs no escapes in a #line, a .file or a DIFile. */
static const char *plain_name(Arena *arena, const char *path) {
    char *name = arena_string(arena, string_equal(path, "-") ? "stdin" : path_name(path));
    for (char *at = name; *at; at++)
        if (!isalnum((unsigned char)*at) && !strchr(".-+ ", *at))
            *at = '_';
    return name;
}

static const char *find_frontend(Arena *arena, const Target *target, Error *err) {
    Toolchain tools = {0};
    return toolchain_complete(arena, target, &cxx_language, &tools, err) ? tools.frontend.path
                                                                         : NULL;
}

/* How to make a preprocessor print its search list, and write a rule for make to `rule_path`. */
typedef struct DependencyOptions {
    const char *rule_path;
    const char *const *while_compiling;
    const char *const *despite_missing_headers;
} DependencyOptions;

typedef struct Invocation {
    StringList shown; /* the program, and the arguments that decide its output */
    const char *const *io_arguments;
    DependencyOptions dependencies;
    const char *prelude;
} Invocation;

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

static StringList start_command(Arena *arena, const char *const *words,
                                const FrontendRequest *request) {
    StringList command = {0};
    for (; *words; words++)
        LIST_PUSH(arena, &command, *words);
    LIST_EACH(option, &request->options) {
        LIST_PUSH(arena, &command, *option);
    }
    return command;
}

static bool invoke(Arena *arena, const FrontendRequest *request, const Invocation *invocation,
                   const char *const *dependencies, FrontendOutput *output, ProcessResult *result,
                   Error *err) {
    StringList argv = {0};
    Text command = {0};
    LIST_EACH(word, &invocation->shown) {
        text_append_shell_word(&command, argv.count ? *word : path_name(*word));
        text_append_char(&command, ' ');
        LIST_PUSH(arena, &argv, *word);
    }
    text_append_shell_word(&command, request->path);
    output->command = text_finish(&command, arena).data;
    for (const char *const *word = dependencies; *word; word++)
        LIST_PUSH(arena, &argv, *word);
    for (const char *const *word = invocation->io_arguments; *word; word++)
        LIST_PUSH(arena, &argv, *word);
    LIST_PUSH(arena, &argv, NULL);
    const char *input = arena_printf(arena, "%s\n#line 1 \"%s\"\n%s\n", invocation->prelude,
                                     output->name, request->text.data);
    ProcessSpec spec = {argv.items, bytes_of_string(input), .cpu_seconds = CPU_SECONDS,
                        .wall_seconds = WALL_SECONDS, .memory_bytes = MEMORY_BYTES};
    return process_run(arena, &spec, result, err);
}

/* Sets the output's `outside` and `source_hash`, and takes the search list off the messages. */
static bool review_includes(Arena *arena, const FrontendRequest *request,
                            const Invocation *invocation, FrontendOutput *output,
                            ProcessResult *result, Error *err) {
    const DependencyOptions *dependencies = &invocation->dependencies;
    IncludeLog log = {path_folder(arena, request->path), request->options};
    result->errors =
        bytes_of_string(includes_take_search_list(arena, result->errors.data, &log.searched));
    if (!log.searched.count && !process_succeeded(result))
        return true; /* it failed before it read the source */
    /* A missing header ends the run before the rule is written. */
    log.lists_missing = result->end == PROCESS_EXITED && !file_exists(dependencies->rule_path);
    /* While clang lists files, it takes one that #embed lacks as empty, and says nothing. */
    if (log.lists_missing && process_succeeded(result))
        return FAIL(err, "`%s` did not find a file that #embed names", output->command);
    ProcessResult rerun;
    if (log.lists_missing && !invoke(arena, request, invocation,
                                     dependencies->despite_missing_headers, output, &rerun, err))
        return false;
    Bytes rule;
    if (!file_read(arena, dependencies->rule_path, MEMORY_BYTES, &rule, err))
        return FAIL(err, "`%s` ended with %s, and did not list the files that it read",
                    output->command, process_describe_end(arena, result));
    log.rule = rule.data;
    Includes includes = includes_review(arena, &log);
    output->outside = includes.outside;
    output->source_hash =
        XXH3_64bits_withSeed(request->text.data, request->text.size, includes.hash);
    return true;
}

static bool check_result(Arena *arena, const FrontendOutput *output, const ProcessResult *result,
                         Error *err) {
    if (process_succeeded(result))
        return true;
    const char *end = process_describe_end(arena, result);
    if (!frontend_check_includes(output, err)) {
        error_prefix(err, "`%s` ended with %s. Its messages are withheld, since ", output->command,
                     end);
        return false;
    }
    int length = (int)result->errors.size;
    while (length && result->errors.data[length - 1] == '\n')
        length--;
    return FAIL(err, "`%s` ended with %s\n%.*s", output->command, end, length, result->errors.data);
}

/* For a line such as "   12 | text", gcc opens whatever file a #line names. */
static Bytes without_gcc_excerpts(Arena *arena, Bytes messages) {
    Text kept = {0};
    for (char *rest = arena_string(arena, messages.data); rest;) {
        const char *line = strsep(&rest, "\n");
        if (line[strspn(line, " +0123456789")] != '|')
            text_printf(&kept, "%s\n", line);
    }
    return text_finish(&kept, arena);
}

static bool run_nvcc(Arena *arena, const FrontendRequest *request, const char *scratch,
                     FrontendOutput *output, Error *err) {
    const char *nvcc = find_frontend(arena, request->target, err);
    if (!nvcc)
        return false;
    char folder[PATH_MAX];
    const char *headers = path_join(arena, scratch, "headers");
    const char *ptx = path_join(arena, scratch, "kernel.ptx");
    const char *rule = path_join(arena, scratch, "rule");
    if (realpath(path_folder(arena, request->path), folder) && symlink(folder, headers) != 0)
        return FAIL_ERRNO(err, "cannot create %s", headers);
    const char *arch = arena_printf(arena, "-arch=%s", request->target->arch.name);
    const char *to_rule = arena_printf(arena, "-Xcompiler=-MF,\"%s\"", rule);
    Invocation invocation = {
        start_command(arena, WORDS(nvcc, "-x", "cu", "-ptx", arch, "-lineinfo"), request),
        WORDS("-I", headers, "-o", ptx, "-"),
        {rule, WORDS("-Xcompiler=-Xpreprocessor,-v,-MD", to_rule),
         WORDS("-Xcompiler=-M,-MG", to_rule)},
        ""};
    ProcessResult result;
    if (!invoke(arena, request, &invocation, invocation.dependencies.while_compiling, output,
                &result, err) ||
        !review_includes(arena, request, &invocation, output, &result, err))
        return false;
    result.errors = without_gcc_excerpts(arena, result.errors);
    return check_result(arena, output, &result, err) &&
           file_read(arena, ptx, MEMORY_BYTES, &output->text, err);
}

/* No pass runs in clang, so that the whole of the optimiser is left to be tested. */
static bool run_clang(Arena *arena, const FrontendRequest *request, const char *scratch,
                      FrontendOutput *output, Error *err) {
    const char *clang = find_frontend(arena, request->target, err);
    if (!clang)
        return false;
    const char *arch = arena_printf(arena, "--offload-arch=%s", request->target->arch.name);
    const char *rule = path_join(arena, scratch, "rule");
    /* The driver drops -MD for device code, so these go straight to the front end. */
    Invocation invocation = {
        start_command(arena,
                      WORDS(clang, "-x", "hip", arch, "--cuda-device-only", "-S", "-emit-llvm",
                            "-O2", "-Xclang", "-disable-llvm-passes", "-gline-tables-only",
                            "-mcode-object-version=5"),
                      request),
        WORDS("-Xclang", "-dependency-file", "-Xclang", rule, "-Xclang", "-MT", "-Xclang", "kernel",
              "-Xclang", "-sys-header-deps", "-iquote", path_folder(arena, request->path),
              "-fuse-cuid=none", "-o", "-", "-"),
        {rule, WORDS("-Xclang", "-v"), WORDS("-Xclang", "-MG")},
        clang_hip_prelude(arena, &request->target->arch, true)};
    const char *const *dependencies = invocation.dependencies.while_compiling;
    ProcessResult result;
    if (!invoke(arena, request, &invocation, dependencies, output, &result, err))
        return false;
    if (strstr(result.errors.data, "cannot find ROCm device library")) {
        LIST_PUSH(arena, &invocation.shown, "-nogpulib");
        invocation.prelude = clang_hip_prelude(arena, &request->target->arch, false);
        if (!invoke(arena, request, &invocation, dependencies, output, &result, err))
            return false;
    }
    if (strstr(result.errors.data, "cannot find HIP runtime") ||
        strstr(result.errors.data, "'hip/hip_runtime.h' file not found"))
        return FAIL(err, "HIP's headers were not found: install ROCm, or apt-get install "
                         "libamdhip64-dev");
    output->text = result.output;
    return review_includes(arena, request, &invocation, output, &result, err) &&
           check_result(arena, output, &result, err);
}

bool frontend_compile(Arena *arena, const FrontendRequest *request, FrontendOutput *output,
                      Error *err) {
    const TargetKind *kind = request->target->kind;
    *output = (FrontendOutput){.name = plain_name(arena, request->path)};
    if (kind->family != ARCH_AMD && target_uses_llvm(request->target))
        return FAIL(err, "%s compiles LLVM IR, and this is C++; use -t ptxas or -t amdgpu",
                    kind->name);
    const char *scratch = folder_create_temporary(arena, err);
    if (!scratch)
        return false;
    bool ok =
        (kind->family == ARCH_AMD ? run_clang : run_nvcc)(arena, request, scratch, output, err);
    folder_remove(scratch, &(Error){""});
    return ok;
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
