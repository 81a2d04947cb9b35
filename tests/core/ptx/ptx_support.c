#include "tests/core/ptx/ptx_support.h"

#include <stdlib.h>
#include <string.h>

#include "core/base/file.h"
#include "core/base/process.h"
#include "core/base/tool.h"

Arch test_nvidia_arch(const char *name) {
    Error err;
    Arch arch;
    REQUIRE_OK(arch_parse(ARCH_NVIDIA, name, &arch, &err), err);
    return arch;
}

Module *test_try_ptx(const char *text, Error *err) {
    Arch arch = test_nvidia_arch("sm_90");
    return ptx_language.read(test_arena(), &(Source){"test.ptx", bytes_of_string(text), &arch},
                             err);
}

Module *test_read_ptx(const char *text) {
    Error err;
    Module *module = test_try_ptx(text, &err);
    REQUIRE_OK(module, err);
    return module;
}

const char *test_print_ptx(const Module *module) {
    Text out = {0};
    ptx_language.print(module, &(PrintOptions){0}, &out);
    return text_finish(&out, test_arena()).data;
}

static ProcessResult run_tool(const char **argv, const char *input) {
    Error err;
    argv[0] = argv[0][0] == '/' ? argv[0] : tool_find(test_arena(), argv[0], NULL, &err);
    REQUIRE_OK(argv[0], err);
    ProcessSpec spec = {.argv = argv, .input = bytes_of_string(input)};
    ProcessResult result;
    REQUIRE_OK(process_run(test_arena(), &spec, &result, &err), err);
    return result;
}

const char *test_tool_output(const char **argv, const char *input) {
    ProcessResult result = run_tool(argv, input);
    if (!process_succeeded(&result))
        test_fail_at(__FILE__, __LINE__, result.errors.data);
    return result.output.data;
}

enum { MOST_TRIES = 40 };

static void show_complaints(const char *text, const char *errors) {
    static const char marker[] = ", line ";
    unsigned long line = 1;
    for (const char *at = strstr(errors, marker); at; at = strstr(at + 1, marker)) {
        for (unsigned long wanted = strtoul(at + strlen(marker), NULL, 10);
             line < wanted && strchr(text, '\n'); line++)
            text = strchr(text, '\n') + 1;
        print_error("%.*s %.*s\n", (int)strcspn(text, "\n"), text, (int)strcspn(at, "\n"), at);
    }
}

void assert_ptxas_accepts(const char *text, const char *arch) {
    Error err;
    const char *path = path_join(test_arena(), test_folder(), "test.ptx");
    REQUIRE_OK(file_write(path, bytes_of_string(text), &err), err);
    const char *argv[] = {"ptxas", "-O0", "-c", "-arch", arch, "-o", "/dev/null", path, NULL};
    ProcessResult result = run_tool(argv, "");
    /* ptxas 13.0.88 crashes now and then on a .v8 load into 64-bit registers: no refusal. */
    for (int tries = 1; result.end == PROCESS_SIGNALLED && tries < MOST_TRIES; tries++)
        result = run_tool(argv, "");
    if (process_succeeded(&result))
        return;
    show_complaints(text, result.errors.data);
    test_fail_at(__FILE__, __LINE__,
                 arena_printf(test_arena(), "%s, %s: %.500s", arch,
                              process_describe_end(test_arena(), &result), result.errors.data));
}
