#include <stdlib.h>

#include "runners/target.h"
#include "tests/support/test.h"

TEST(fills_in_what_is_left_out) {
    static const char *const cases[][2] = {
        {"ptxas", "ptxas:sm_90:O3"},
        {"ptxas:O1", "ptxas:sm_90:O1"},
        {"ptxas:sm_100a:O0:--maxrregcount=32", "ptxas:sm_100a:O0:--maxrregcount=32"},
        {"amdgpu:gfx942:sramecc+:xnack-:O3:gisel:noopt", "amdgpu:gfx942:O3:noopt:gisel"},
        {"amdgpu:gfx90a", "amdgpu:gfx90a:O2"},
        {"x86:x86-64@/a b:c@d", "x86:x86-64:O2@/a b:c@d"},
        {"nvvm", "nvvm:sm_100:O3"},
        {"nvptx@~/llvm", "nvptx:sm_90:O2@/home/user/llvm"},
    };
    setenv("HOME", "/home/user", 1);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Target target;
        Error err;
        REQUIRE_OK(target_parse(test_arena(), cases[i][0], &target, &err), err);
        assert_string_equal(target_name(test_arena(), &target), cases[i][1]);
    }
}

TEST(knows_each_chips_warp_size) {
    static const struct {
        const char *text;
        uint32_t warp_size;
    } cases[] = {{"ptxas:sm_120", 32},
                 {"amdgpu:gfx90a", 64},
                 {"amdgpu:gfx1030", 32},
                 {"amdgpu:gfx1201", 32}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Target target;
        Error err;
        REQUIRE_OK(target_parse(test_arena(), cases[i].text, &target, &err), err);
        assert_int_equal(target.arch.warp_size, cases[i].warp_size);
    }
}

TEST(refuses_a_bad_target_with_the_cause) {
    static const char *const cases[][2] = {
        {"nvcc", "must start with ptxas, amdgpu, x86, nvptx or nvvm, as in"},
        {"nvvm:O2", "nvvm has no level O2; use O0 or O3"},
        {"nvvm:c++", "nvvm compiles no C++"},
        {"ptxas:gfx942", "not an NVIDIA architecture"},
        {"amdgpu:sm_90", "not an AMD architecture"},
        {"ptxas:sm_90:O4", "'O4' is neither a level"},
        {"ptxas:sm_90:O3:gisel", "'gisel' is neither a level"},
        {"x86@", "a folder must follow"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Target target;
        Error err;
        assert_false(target_parse(test_arena(), cases[i][0], &target, &err));
        assert_contains(err.message, cases[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(fills_in_what_is_left_out),
        cmocka_unit_test(knows_each_chips_warp_size),
        cmocka_unit_test(refuses_a_bad_target_with_the_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
