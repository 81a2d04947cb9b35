#include "core/kernel_file/run_lines.h"
#include "tests/support/test.h"

static const char *describe(const char *test) {
    static const char *const families[] = {
        [ARCH_NVIDIA] = "nvidia", [ARCH_AMD] = "amd", [ARCH_X86] = "x86"};
    static const char *const uses[] = {
        [OPT_NEVER] = "llc", [OPT_ALWAYS] = "opt", [OPT_EITHER] = "both"};
    Text text = {0};
    RunLines read = run_lines_read(test_arena(), test);
    LIST_EACH(line, &read.lines) {
        bool is_x86 = line->has_family && line->family == ARCH_X86;
        const char *implied = is_x86 ? line->x86_level : "-";
        text_printf(&text, "%s %s O%u %s%s%s;", line->has_family ? families[line->family] : "-",
                    line->cpu ? line->cpu : implied, line->level, uses[line->opt],
                    line->gisel ? " gisel" : "", line->obstacle ? " no" : "");
    }
    LIST_EACH(flag, &read.ignored_flags) {
        text_printf(&text, " %s", *flag);
    }
    return text_finish(&text, test_arena()).data;
}

TEST(known_flags_are_read_in_each_spelling) {
    static const char *const cases[][2] = {
        {"; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx942 < %s | FileCheck %s -O3",
         "amd gfx942 O2 llc;"},
        {";RUN: llc --march nvptx64 --mcpu \"sm_80\" -O=1 -mattr=+ptx70 -o - %s",
         "nvidia sm_80 O1 llc;"},
        {"; RUN: llc -mcpu=gfx90a \\ \n; RUN:   -O0 -global-isel -verify-machineinstrs",
         "amd gfx90a O0 llc gisel;"},
        {"; RUN: llc -global-isel=0 -global-isel-abort=1\n; RUN: %llc -global-isel=1",
         "- - O2 llc;- - O2 llc gisel;"},
        {"; RUN: llc -mtriple=x86_64-- -mattr=-avx512f,+avx2",
         "x86 x86-64-v3 O2 llc; -mattr=-avx512f,+avx2"},
        {"; RUN: %if ptxas %{ llc -march=nvptx64 | %ptxas-verify -arch=sm_60 -O0 %}",
         "nvidia - O2 llc;"},
        {"; RUN: /evil/llc-22 -load=a.so; rm -O0", "- - O2 llc; -load=a.so"},
        {"; RUN: not --crash llc -mtriple=amdgcn\n; RUN: llc -mtriple=r600--",
         "amd - O2 llc no;amd - O2 llc no;"},
        {"; XUN: llc -O1\n; FIXME: RUN: llc -O1\n; RUN: echo llc", ""},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_string_equal(describe(cases[i][0]), cases[i][1]);
}

TEST(opt_counts_where_it_feeds_llc) {
    static const char *const cases[][2] = {
        {"; RUN: opt -O3 -mtriple=amdgcn %s | llc -mcpu=gfx942", "amd gfx942 O3 opt;"},
        {"; RUN: opt -passes='default<O1>' %s -o %t\n; RUN: llc %t", "- - O1 opt;"},
        {"; RUN: opt -O2 %s | llc -O0", "- - O0 opt;- - O2 opt;"},
        {"; RUN: opt -O3 %s | llc -O1", "- - O1 opt;- - O3 opt;"},
        {"; RUN: opt -passes=sroa %s | llc", "- - O2 both; -passes=sroa"},
        {"; RUN: opt -O3 -S %s | FileCheck %s\n; RUN: llc < %s", "- - O2 llc;"},
        {"; RUN: opt -mtriple=nvptx64 -O1 -S %s", "nvidia - O1 opt;"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_string_equal(describe(cases[i][0]), cases[i][1]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(known_flags_are_read_in_each_spelling),
        cmocka_unit_test(opt_counts_where_it_feeds_llc),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
