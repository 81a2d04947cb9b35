/* With the same tags for the handles, the compiler can compare our prototypes with cuda.h's. */
#define CUctx_st CudaContext
#define CUfunc_st DriverFunction
#define CUmod_st DriverModule
#define CUstream_st DriverStream
#include <cuda.h>
#include <stdlib.h>

#include "runners/hardware/cuda/api.h"
#include "tests/runners/hardware/executor/same_api.h"
#include "tests/runners/hardware/executor/standins.h"

#define SAME_CALL(name, field) SAME_PROTOTYPE(name, CudaCalls, field);
CUDA_SYMBOLS(SAME_CALL)
CUDA_OPTIONAL_SYMBOLS(SAME_CALL)

SAME_VALUE(DRIVER_SUCCESS, CUDA_SUCCESS);
SAME_VALUE(DRIVER_INVALID_VALUE, CUDA_ERROR_INVALID_VALUE);
SAME_VALUE(DRIVER_OUT_OF_MEMORY, CUDA_ERROR_OUT_OF_MEMORY);
SAME_VALUE(DRIVER_STUB_LIBRARY, CUDA_ERROR_STUB_LIBRARY);
SAME_VALUE(DRIVER_DEVICE_UNAVAILABLE, CUDA_ERROR_DEVICE_UNAVAILABLE);
SAME_VALUE(DRIVER_NO_DEVICE, CUDA_ERROR_NO_DEVICE);
SAME_VALUE(DRIVER_INVALID_DEVICE, CUDA_ERROR_INVALID_DEVICE);
SAME_VALUE(DRIVER_INVALID_IMAGE, CUDA_ERROR_INVALID_IMAGE);
SAME_VALUE(DRIVER_NO_BINARY_FOR_GPU, CUDA_ERROR_NO_BINARY_FOR_GPU);
SAME_VALUE(DRIVER_NOT_FOUND, CUDA_ERROR_NOT_FOUND);
SAME_VALUE(DRIVER_NOT_READY, CUDA_ERROR_NOT_READY);
SAME_VALUE(DRIVER_ILLEGAL_ADDRESS, CUDA_ERROR_ILLEGAL_ADDRESS);
SAME_VALUE(DRIVER_OUT_OF_RESOURCES, CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES);
SAME_VALUE(DRIVER_LAUNCH_TIMEOUT, CUDA_ERROR_LAUNCH_TIMEOUT);
SAME_VALUE(DRIVER_ASSERT, CUDA_ERROR_ASSERT);
SAME_VALUE(DRIVER_STACK_ERROR, CUDA_ERROR_HARDWARE_STACK_ERROR);
SAME_VALUE(DRIVER_ILLEGAL_INSTRUCTION, CUDA_ERROR_ILLEGAL_INSTRUCTION);
SAME_VALUE(DRIVER_MISALIGNED_ADDRESS, CUDA_ERROR_MISALIGNED_ADDRESS);
SAME_VALUE(DRIVER_INVALID_ADDRESS_SPACE, CUDA_ERROR_INVALID_ADDRESS_SPACE);
SAME_VALUE(DRIVER_INVALID_PC, CUDA_ERROR_INVALID_PC);
SAME_VALUE(DRIVER_LAUNCH_FAILED, CUDA_ERROR_LAUNCH_FAILED);
SAME_VALUE(DRIVER_TENSOR_MEMORY_LEAK, CUDA_ERROR_TENSOR_MEMORY_LEAK);
SAME_VALUE(DRIVER_SYSTEM_NOT_READY, CUDA_ERROR_SYSTEM_NOT_READY);
SAME_VALUE(DRIVER_SYSTEM_MISMATCH, CUDA_ERROR_SYSTEM_DRIVER_MISMATCH);
SAME_VALUE(DRIVER_COMPAT_NOT_SUPPORTED, CUDA_ERROR_COMPAT_NOT_SUPPORTED_ON_DEVICE);
SAME_VALUE(DRIVER_FUNCTION_MAX_THREADS, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK);
SAME_VALUE(DRIVER_INVALID_CLUSTER_SIZE, CUDA_ERROR_INVALID_CLUSTER_SIZE);
SAME_VALUE(DRIVER_LIMIT_STACK_SIZE, CU_LIMIT_STACK_SIZE);
SAME_VALUE(DRIVER_FUNCTION_MAX_DYNAMIC_SHARED, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES);
SAME_VALUE(CUDA_DEVICE_HAS_WATCHDOG, CU_DEVICE_ATTRIBUTE_KERNEL_EXEC_TIMEOUT);
SAME_VALUE(CUDA_DEVICE_MAJOR, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR);
SAME_VALUE(CUDA_DEVICE_MINOR, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);

TEST(a_driver_older_than_ptxas_is_named_as_the_cause) {
    standins_reset();
    setenv("STANDIN_VERSION", "12080", true);
    assert_contains(must_fail_to_open(&cuda_runner, vendor_config(&nvidia)),
                    "runs code from CUDA 12 and earlier, but ptxas is from CUDA 13");
    assert_int_equal(standins_count("load"), 0);
}

TEST(ptx_never_reaches_the_driver) {
    standins_reset();
    Opened gpu = vendor_open(&nvidia, NULL);
    assert_contains(must_fail_to_load(gpu, bytes_of_string(".version 8.0\n.target sm_90\n")),
                    "cannot load the image");
    close_opened(gpu);
    assert_contains(standins_events(), "deselect");
}

TEST(asks_for_shared_memory_beyond_the_default) {
    standins_reset();
    Opened gpu = vendor_open(&nvidia, NULL);
    assert_string_equal(words_of(must_run(gpu, "scale", SCALE_LAUNCH " --shared 100000"), 1),
                        SCALED);
    close_opened(gpu);
}

TEST(opens_for_each_generation_and_mentions_a_watchdog) {
    static const char *const archs[] = {"sm_75", "sm_90a", "sm_100f", "sm_120"};
    for (size_t i = 0; i < COUNT_OF(archs); i++) {
        standins_reset();
        setenv("STANDIN_GPUS", archs[i], true);
        setenv("STANDIN_WATCHDOG", "1", true);
        Opened gpu = must_open(&cuda_runner, config_for(ARCH_NVIDIA, archs[i]));
        assert_contains(cuda_runner.describe(gpu.session), "with a display watchdog");
        close_opened(gpu);
    }
}

int main(int argc, char **argv) {
    serve_if_executor(argc, argv);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_driver_older_than_ptxas_is_named_as_the_cause),
        cmocka_unit_test(ptx_never_reaches_the_driver),
        cmocka_unit_test(asks_for_shared_memory_beyond_the_default),
        cmocka_unit_test(opens_for_each_generation_and_mentions_a_watchdog),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
