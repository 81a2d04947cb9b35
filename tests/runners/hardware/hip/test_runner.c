/* With the same tags for the handles, the compiler can compare our prototypes with HIP's. */
#define __HIP_PLATFORM_AMD__
#define hipDeviceProp_t HipProperties
#define ihipModule_t DriverModule
#define ihipModuleSymbol_t DriverFunction
#define ihipStream_t DriverStream
#include <hip/hip_runtime_api.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "core/base/file.h"
#include "runners/hardware/hip/api.h"
#include "tests/runners/hardware/executor/same_api.h"
#include "tests/runners/hardware/executor/standins.h"

#define SAME_CALL(name, field) SAME_PROTOTYPE(name, HipCalls, field);
HIP_SYMBOLS(SAME_CALL)
HIP_OPTIONAL_SYMBOLS(SAME_CALL)
SAME_PROTOTYPE(hipGetDeviceProperties, HipCalls, properties);

SAME_VALUE(HIP_OLD_ARCH_NAME_OFFSET, offsetof(HipProperties, gcnArchName));
SAME_VALUE(0, offsetof(HipProperties, name));
SAME_VALUE(HIP_NAME_BYTES, sizeof(((HipProperties *)0)->name));
SAME_VALUE(HIP_COPY_TO_DEVICE, hipMemcpyHostToDevice);
SAME_VALUE(HIP_COPY_TO_HOST, hipMemcpyDeviceToHost);
SAME_VALUE(DRIVER_FUNCTION_MAX_THREADS, HIP_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK);
SAME_VALUE(DRIVER_FUNCTION_MAX_DYNAMIC_SHARED, HIP_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES);
SAME_VALUE(DRIVER_INVALID_CONFIGURATION, hipErrorInvalidConfiguration);
SAME_VALUE(DRIVER_ILLEGAL_STATE, hipErrorIllegalState);
SAME_VALUE(DRIVER_SUCCESS, hipSuccess);
SAME_VALUE(DRIVER_INVALID_VALUE, hipErrorInvalidValue);
SAME_VALUE(DRIVER_OUT_OF_MEMORY, hipErrorOutOfMemory);
SAME_VALUE(DRIVER_NO_DEVICE, hipErrorNoDevice);
SAME_VALUE(DRIVER_INVALID_DEVICE, hipErrorInvalidDevice);
SAME_VALUE(DRIVER_INVALID_IMAGE, hipErrorInvalidImage);
SAME_VALUE(DRIVER_NO_BINARY_FOR_GPU, hipErrorNoBinaryForGpu);
SAME_VALUE(DRIVER_NOT_FOUND, hipErrorNotFound);
SAME_VALUE(DRIVER_NOT_READY, hipErrorNotReady);
SAME_VALUE(DRIVER_ILLEGAL_ADDRESS, hipErrorIllegalAddress);
SAME_VALUE(DRIVER_OUT_OF_RESOURCES, hipErrorLaunchOutOfResources);
SAME_VALUE(DRIVER_LAUNCH_TIMEOUT, hipErrorLaunchTimeOut);
SAME_VALUE(DRIVER_ASSERT, hipErrorAssert);
SAME_VALUE(DRIVER_LAUNCH_FAILED, hipErrorLaunchFailure);

TEST(an_undefined_symbol_makes_the_kernel_unsupported) {
    standins_reset();
    Opened gpu = vendor_open(&amd, NULL);
    const char *source = "declare void @absent()\n"
                         "define amdgpu_kernel void @scale() {\n call void @absent()\n ret void\n}";
    must_load(gpu, vendor_compile(&amd, source, NULL));
    assert_contains(detail_of(must_run(gpu, "scale", SCALE_LAUNCH), RUN_UNSUPPORTED),
                    "undefined symbol: absent");
    assert_contains(must_fail_to_load(gpu, bytes_of_string("no object")), "ELF");
    assert_contains(must_fail_to_run(gpu, "scale", SCALE_LAUNCH), "no image is loaded");
    close_opened(gpu);
}

TEST(without_hostcalls_only_kernels_that_ask_for_them_are_unsupported) {
    standins_reset();
    setenv("STANDIN_NO_HOSTCALL", "1", true);
    Opened gpu = vendor_open(&amd, NULL);
    assert_contains(detail_of(must_run(gpu, "scale", SCALE_LAUNCH), RUN_UNSUPPORTED),
                    "hostcall buffer, which needs PCIe atomics");
    const char *source =
        "define amdgpu_kernel void @scale() \"amdgpu-no-hostcall-ptr\" { ret void }";
    must_load(gpu, vendor_compile(&amd, source, NULL));
    assert_scales(gpu);
    close_opened(gpu);
}

TEST(an_abort_for_lack_of_memory_is_no_fault) {
    standins_reset();
    standins_inject("run=starve", 0);
    Opened gpu = vendor_open(&amd, NULL);
    assert_contains(detail_of(must_run(gpu, "scale", SCALE_LAUNCH), RUN_UNSUPPORTED),
                    "OUT_OF_RESOURCES");
    close_opened(gpu);
}

TEST(code_object_version_6_needs_a_runtime_that_knows_it) {
    Bytes image = vendor_compile(&amd, "define amdgpu_kernel void @scale() { ret void }",
                                 "--amdhsa-code-object-version=6");
    standins_reset();
    setenv("STANDIN_VERSION", "60241134", true);
    Opened gpu = must_open(&hip_runner, vendor_config(&amd));
    assert_contains(hip_runner.describe(gpu.session), "(gfx942), HIP 6.2");
    assert_contains(must_fail_to_load(gpu, image), "needs ROCm 6.3");
    close_opened(gpu);
    setenv("STANDIN_VERSION", "60342131", true);
    gpu = must_open(&hip_runner, vendor_config(&amd));
    must_load(gpu, image);
    assert_scales(gpu);
    close_opened(gpu);
}

TEST(opens_for_instinct_and_radeon_chips) {
    static const char *const archs[] = {"gfx90a", "gfx950", "gfx1030", "gfx1100", "gfx1201"};
    for (size_t i = 0; i < COUNT_OF(archs); i++) {
        standins_reset();
        setenv("STANDIN_GPUS", archs[i], true);
        close_opened(must_open(&hip_runner, config_for(ARCH_AMD, archs[i])));
        assert_int_equal(standins_count("check"), 1);
    }
}

TEST(prefers_the_newer_properties_and_reads_their_layout) {
    standins_reset();
    setenv("LANESMITH_HIP_LIBRARY", TEST_BUILD "/tests/runners/standin/hip6_standin.so", true);
    Opened gpu = must_open(&hip_runner, vendor_config(&amd));
    assert_contains(hip_runner.describe(gpu.session),
                    "new lanesmith stand-in, not a real GPU (gfx942)");
    close_opened(gpu);
}

TEST(passes_over_a_linker_that_is_too_old) {
    standins_reset();
    Error err;
    RunnerConfig config = vendor_config(&amd);
    config.tool_folder = test_folder();
    const char *linker = path_join(test_arena(), config.tool_folder, "ld.lld");
    REQUIRE_OK(file_write(linker, bytes_of_string("#!/bin/sh\nexit 1\n"), &err), err);
    REQUIRE(chmod(linker, S_IRWXU) == 0);
    Opened gpu = must_open(&hip_runner, config);
    must_load(gpu, vendor_image(&amd, false));
    assert_scales(gpu);
    close_opened(gpu);
}

int main(int argc, char **argv) {
    serve_if_executor(argc, argv);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_undefined_symbol_makes_the_kernel_unsupported),
        cmocka_unit_test(without_hostcalls_only_kernels_that_ask_for_them_are_unsupported),
        cmocka_unit_test(an_abort_for_lack_of_memory_is_no_fault),
        cmocka_unit_test(code_object_version_6_needs_a_runtime_that_knows_it),
        cmocka_unit_test(opens_for_instinct_and_radeon_chips),
        cmocka_unit_test(prefers_the_newer_properties_and_reads_their_layout),
        cmocka_unit_test(passes_over_a_linker_that_is_too_old),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
