#include "runners/gpu.h"
#include "tests/support/test.h"

static Arch arch_of(ArchFamily family, const char *name) {
    Arch arch;
    Error err;
    REQUIRE_OK(arch_parse(family, name, &arch, &err), err);
    return arch;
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
        Gpu gpu = {.arch = arch_of(cases[i].family, cases[i].gpu)};
        Arch code = arch_of(cases[i].family, cases[i].code);
        assert_int_equal(gpu_runs(&gpu, &code), cases[i].runs);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(knows_which_code_a_gpu_runs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
