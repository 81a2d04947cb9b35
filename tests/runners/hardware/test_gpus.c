#include <stdlib.h>
#include <unistd.h>

#include "runners/hardware/gpus.h"
#include "runners/target.h"
#include "tests/runners/hardware/executor/standins.h"

TEST(lists_the_visible_gpus_once_and_leaves_no_process) {
    standins_reset();
    setenv("STANDIN_GPUS", "sm_80,sm_90,sm_103", true);
    setenv("CUDA_VISIBLE_DEVICES", "2,0", true);
    const GpuList *found = gpus_find(ARCH_NVIDIA);
    REQUIRE(found->gpus.count == 2 && !found->problem);
    assert_string_equal(found->gpus.items[0].arch.name, "sm_103");
    assert_string_equal(found->gpus.items[1].arch.name, "sm_80");
    assert_int_equal(found->gpus.items[1].index, 1);
    assert_string_equal(found->gpus.items[1].driver, "CUDA 13.0 driver");
    assert_ptr_equal(gpus_find(ARCH_NVIDIA), found);
    assert_string_equal(standins_events(), "init");
    assert_int_equal(living_child_of(getpid()), 0);
}

TEST(says_why_there_are_none) {
    standins_reset();
    setenv("HIP_VISIBLE_DEVICES", "", true);
    assert_int_equal(gpus_find(ARCH_AMD)->gpus.count, 0);
    assert_string_equal(gpus_find(ARCH_AMD)->problem, "no AMD GPU is visible");
    assert_string_equal(gpus_find(ARCH_X86)->problem, "x86 code runs on the CPU");
}

/* These two use the answers that the tests above left with gpus_find. */
TEST(native_is_the_first_gpu_even_for_a_target_without_a_gpu_runner) {
    static const char *const targets[] = {"ptxas:native", "nvptx:native"};
    for (size_t i = 0; i < COUNT_OF(targets); i++) {
        Target target;
        Error err;
        REQUIRE_OK(target_parse(test_arena(), targets[i], &target, &err), err);
        assert_string_equal(target.arch.name, "sm_103a");
    }
}

TEST(native_says_why_there_is_no_gpu) {
    Target target;
    Error err;
    assert_false(target_parse(test_arena(), "amdgpu:native", &target, &err));
    assert_contains(err.message, "'native' needs a GPU: no AMD GPU is visible");
}

int main(int argc, char **argv) {
    serve_if_executor(argc, argv);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lists_the_visible_gpus_once_and_leaves_no_process),
        cmocka_unit_test(says_why_there_are_none),
        cmocka_unit_test(native_is_the_first_gpu_even_for_a_target_without_a_gpu_runner),
        cmocka_unit_test(native_says_why_there_is_no_gpu),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
