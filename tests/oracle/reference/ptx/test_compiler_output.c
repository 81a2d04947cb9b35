/* PTX as ptxas's users, nvcc and llc write it: it runs to the known answer, and its reprint is
 * accepted by ptxas and runs the same. */
#include <stdlib.h>
#include <string.h>

#include "core/base/file.h"
#include "core/program/launch_flags.h"
#include "tests/oracle/reference/ptx/run_support.h"

#define ORDINARY "tests/data/ordinary"

static Launch launch_of(const char *path) {
    Error err;
    LaunchFlags flags = {0};
    Launch launch;
    REQUIRE_OK(launch_flags_from_comment(test_arena(), path, test_read_file(path), &flags, &err),
               err);
    REQUIRE_OK(launch_from_flags(&flags, &launch, &err), err);
    return launch;
}

/* `words` is the start of a line that lists the second buffer. */
static void assert_gives(const Module *module, const char *path, const char *words) {
    Launch launch = launch_of(path);
    Outcome outcome = test_run_ptx(module, &launch, NULL);
    if (outcome.detail)
        fail_msg("%s: %s", path, outcome.detail);
    StringList expected =
        test_split(arena_substring(test_arena(), words, strcspn(words, "\n")), ",");
    size_t size = launch.args.items[1].type->bits / 8;
    assert_int_equal(outcome.buffers[1].size, size * expected.count);
    for (size_t i = 0; i < expected.count; i++) {
        uint64_t known, bits = test_buffer_bits(&outcome.buffers[1], size * i, size, &known);
        if (bits != strtoull(expected.items[i], NULL, 16))
            fail_msg("%s: word %zu is %#llx, not %s", path, i, (unsigned long long)bits,
                     expected.items[i]);
    }
}

static void assert_runs_and_reprints(const char *text, const char *path, const char *words) {
    const Module *module = test_read_ptx(text);
    assert_gives(module, path, words);
    const char *printed = test_print_ptx(module);
    assert_ptxas_accepts(printed, module->arch.name);
    module = test_read_ptx(printed);
    assert_string_equal(test_print_ptx(module), printed);
    assert_gives(module, path, words);
}

static const char *text_after(const char *text, const char *marker) {
    const char *at = strstr(text, marker);
    REQUIRE(at);
    return at + strlen(marker);
}

TEST(known_miscompiles_give_their_right_values) {
    Error err;
    StringList names = {0};
    REQUIRE_OK(folder_list(test_arena(), "crashes/ptxas", &names, &err), err);
    unsigned tried = 0;
    LIST_EACH(name, &names) {
        const char *path = path_join(test_arena(), "crashes/ptxas", *name);
        const char *text = test_read_file(path).data, *right = strstr(text, "// right: 1=");
        if (right &&
            !strpbrk(arena_substring(test_arena(), right + 12, strcspn(right + 12, "\n")), " =")) {
            assert_gives(test_read_ptx(text), path, right + 12);
            tried++;
        }
    }
    assert_true(tried >= 10);
}

static void try_nvcc(const char *name, const char *flag) {
    const char *path = path_join(test_arena(), ORDINARY, name);
    const char *words = text_after(test_read_file(ORDINARY "/expected.tsv").data,
                                   arena_printf(test_arena(), "%s\t", name));
    const char *output = path_join(test_arena(), test_folder(), "out.ptx");
    test_tool_output(
        (const char *[]){"nvcc", "-ptx", "-arch=sm_90", flag, path, "-o", output, NULL}, "");
    assert_runs_and_reprints(test_read_file(output).data, path, words);
}

TEST(nvcc_output_with_line_numbers) {
    try_nvcc("bit-mixer.cu", "-lineinfo");
    try_nvcc("block-sum.cu", "-lineinfo");
    try_nvcc("half2-polynomial.cu", "-lineinfo");
}

TEST(nvcc_debug_output) {
    try_nvcc("fp8-quantise.cu", "-G");
    try_nvcc("histogram-atomics.cu", "-G");
    try_nvcc("struct-call.cu", "-G");
}

/* 128-bit parameters, a byte atomic, a struct by value, a call through a table of
 * functions, and pointers in an initialiser. */
static void try_llc(const char *llc, const char *level) {
    static const char path[] = "tests/data/ptx/features.ll";
    const char *argv[] = {
        llc, "-mtriple=nvptx64-nvidia-cuda", "-mcpu=sm_90", "-mattr=+ptx85", level, "-o", "-", path,
        NULL};
    assert_runs_and_reprints(test_tool_output(argv, ""), path,
                             text_after(test_read_file(path).data, "; right: 1="));
}

TEST(llc_output) {
    try_llc("/usr/lib/llvm-19/bin/llc", "-O2");
    try_llc("/usr/lib/llvm-22/bin/llc", "-O0");
    try_llc("/usr/lib/llvm-22/bin/llc", "-O2");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(known_miscompiles_give_their_right_values),
        cmocka_unit_test(nvcc_output_with_line_numbers),
        cmocka_unit_test(nvcc_debug_output),
        cmocka_unit_test(llc_output),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
