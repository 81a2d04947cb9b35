#include <string.h>

#include "runners/compilers/clang.h"
#include "runners/compilers/frontend/options.h"
#include "runners/compilers/nvcc.h"
#include "tests/support/test.h"

static const Compiler nvcc = {&nvcc_kind, "/nonexistent/bin/nvcc"};
static const Compiler clang = {&clang_kind, "clang"}, older_clang = {&clang_kind, "clang-19"};

static void translates_options(UNUSED void **state) {
    const struct {
        const Compiler *own, *witness;
        const char *given, *kept, *obstacle;
        bool relaxes_floats;
    } cases[] = {
        {&clang, &nvcc, "-DA=1 -I include -std=c++20 -O3", "-DA=1 -I include -std=c++20 ", ""},
        {&nvcc, &clang, "-Xptxas -DA -G -U B", "-U B -Xclang=-no-enable-noundef-analysis ", ""},
        {&nvcc, &clang, "--ftz true", "-Xclang=-no-enable-noundef-analysis ", "", true},
        {&clang, &nvcc, "-fwrapv", "", "-fwrapv"},
        {&clang, &older_clang, "-fwrapv -ffast-math", "-fwrapv -ffast-math ", "", true},
        {&clang, &clang, "-DA", "-DA -O0 ", ""},
    };
    Arena *arena = test_arena();
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        StringList given = {0};
        for (char *rest = arena_string(arena, cases[i].given); rest;)
            LIST_PUSH(arena, &given, strsep(&rest, " "));
        WitnessOptions found = witness_options(arena, &given, cases[i].own, cases[i].witness);
        Text kept = {0};
        LIST_EACH(option, &found.options) {
            text_printf(&kept, "%s ", *option);
        }
        assert_string_equal(text_finish(&kept, arena).data, cases[i].kept);
        assert_string_equal(found.obstacle ? found.obstacle : "", cases[i].obstacle);
        assert_int_equal(found.relaxes_floats, cases[i].relaxes_floats);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(translates_options)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
