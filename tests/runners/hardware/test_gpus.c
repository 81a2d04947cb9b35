#include <stdlib.h>
#include <unistd.h>

#include "runners/hardware/gpus.h"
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

TEST(knows_which_code_a_gpu_runs) {
    static const struct {
        ArchFamily family;
        const char *gpu, *code;
        bool runs;
    } cases[] = {
        {ARCH_NVIDIA, "sm_90", "sm_90a", true},   {ARCH_NVIDIA, "sm_86", "sm_80", true},
        {ARCH_NVIDIA, "sm_80", "sm_86", false},   {ARCH_NVIDIA, "sm_90", "sm_80", false},
        {ARCH_NVIDIA, "sm_103", "sm_100f", true}, {ARCH_NVIDIA, "sm_103", "sm_100a", false},
        {ARCH_NVIDIA, "sm_120", "sm_100", false}, {ARCH_AMD, "gfx942", "gfx942", true},
        {ARCH_AMD, "gfx950", "gfx942", false},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Gpu gpu = {.arch = config_for(cases[i].family, cases[i].gpu).arch};
        Arch code = config_for(cases[i].family, cases[i].code).arch;
        assert_int_equal(gpu_runs(&gpu, &code), cases[i].runs);
    }
}

int main(int argc, char **argv) {
    serve_if_executor(argc, argv);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lists_the_visible_gpus_once_and_leaves_no_process),
        cmocka_unit_test(says_why_there_are_none),
        cmocka_unit_test(knows_which_code_a_gpu_runs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
