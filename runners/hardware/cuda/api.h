/* api.h: the part of CUDA's driver API that lanesmith calls, so that it builds without cuda.h.
 * dlsym bypasses that header's macros, and a bare name that has a _v2 is the legacy ABI. */
#ifndef LANESMITH_RUNNERS_HARDWARE_CUDA_API_H
#define LANESMITH_RUNNERS_HARDWARE_CUDA_API_H
#include "runners/hardware/executor/driver.h"

enum {
    CUDA_DEVICE_HAS_WATCHDOG = 17,
    CUDA_DEVICE_MAJOR = 75,
    CUDA_DEVICE_MINOR = 76,
};

typedef struct CudaContext CudaContext;

typedef struct CudaCalls {
    DriverCalls common;
    DriverResult (*result_name)(DriverResult result, const char **name);
    DriverResult (*driver_version)(int *version);
    DriverResult (*get_device)(int *device, int index);
    DriverResult (*device_name)(char *name, int size, int device);
    DriverResult (*device_attribute)(int *value, unsigned attribute, int device);
    DriverResult (*retain_context)(CudaContext **context, int device);
    DriverResult (*release_context)(int device);
    DriverResult (*set_context)(CudaContext *context);
    DriverResult (*set_function_attribute)(DriverFunction *function, unsigned attribute, int value);
} CudaCalls;

#define CUDA_SYMBOLS(ROW)                                                                          \
    ROW(cuInit, common.init)                                                                       \
    ROW(cuDeviceGetCount, common.count_devices)                                                    \
    ROW(cuModuleLoadData, common.load_module)                                                      \
    ROW(cuModuleUnload, common.unload_module)                                                      \
    ROW(cuModuleGetFunction, common.find_function)                                                 \
    ROW(cuFuncGetAttribute, common.function_attribute)                                             \
    ROW(cuMemAlloc_v2, common.allocate)                                                            \
    ROW(cuMemFree_v2, common.release)                                                              \
    ROW(cuMemcpyHtoD_v2, common.upload)                                                            \
    ROW(cuMemcpyDtoH_v2, common.download)                                                          \
    ROW(cuLaunchKernel, common.launch)                                                             \
    ROW(cuStreamQuery, common.query)                                                               \
    ROW(cuStreamSynchronize, common.synchronize)                                                   \
    ROW(cuGetErrorName, result_name)                                                               \
    ROW(cuDriverGetVersion, driver_version)                                                        \
    ROW(cuDeviceGet, get_device)                                                                   \
    ROW(cuDeviceGetName, device_name)                                                              \
    ROW(cuDeviceGetAttribute, device_attribute)                                                    \
    ROW(cuDevicePrimaryCtxRetain, retain_context)                                                  \
    ROW(cuDevicePrimaryCtxRelease_v2, release_context)                                             \
    ROW(cuCtxSetCurrent, set_context)                                                              \
    ROW(cuFuncSetAttribute, set_function_attribute)

#define CUDA_OPTIONAL_SYMBOLS(ROW)                                                                 \
    ROW(cuModuleGetGlobal_v2, common.find_variable)                                                \
    ROW(cuCtxSetLimit, common.set_limit)                                                           \
    ROW(cuCtxGetLimit, common.get_limit)

#endif
