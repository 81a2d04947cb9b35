#include "runners/compilers/frontend/frontend.h"
#include "tests/support/test.h"

#define HIP_HEADER "#include <hip/hip_runtime.h>\n"

TEST(source_is_hip_if_it_cannot_do_without) {
    static const struct {
        const char *text;
        ArchFamily family;
    } cases[] = {
        {"#define __HIP_PLATFORM_AMD__\n" HIP_HEADER, ARCH_AMD},
        {"// was <cuda_runtime.h>\n" HIP_HEADER "#if __HIP_DEVICE_COMPILE__\n#endif\n", ARCH_AMD},
        {"__device__ int f() { return __builtin_amdgcn_workitem_id_x(); }", ARCH_AMD},
        {"#ifdef __HIPCC__\n" HIP_HEADER "#endif\n", ARCH_NVIDIA},
        {"/* For ROCm, add\n" HIP_HEADER "*/", ARCH_NVIDIA},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_int_equal(frontend_family("k.cu", bytes_of_string(cases[i].text)), cases[i].family);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(source_is_hip_if_it_cannot_do_without)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
