/* api.h: the part of HIP's runtime API that lanesmith calls, so that it builds without ROCm. */
#ifndef LANESMITH_RUNNERS_HARDWARE_HIP_API_H
#define LANESMITH_RUNNERS_HARDWARE_HIP_API_H
#include "runners/hardware/executor/driver.h"

enum { HIP_COPY_TO_DEVICE = 1, HIP_COPY_TO_HOST = 2 };

/* hipDeviceProp_t changed in ROCm 6.0, and each layout has a symbol of its own. Both start
 * with the device's name. */
#define HIP_OLD_PROPERTIES_SYMBOL "hipGetDeviceProperties"
#define HIP_NEW_PROPERTIES_SYMBOL "hipGetDevicePropertiesR0600"
enum {
    HIP_OLD_ARCH_NAME_OFFSET = 396,
    HIP_NEW_ARCH_NAME_OFFSET = 1160,
    HIP_NAME_BYTES = 256,
    HIP_PROPERTIES_ROOM = 4096,
};

typedef struct HipProperties HipProperties;

typedef struct HipCalls {
    DriverCalls common;
    const char *(*result_name)(DriverResult result);
    DriverResult (*runtime_version)(int *version);
    DriverResult (*set_device)(int index);
    DriverResult (*allocate)(void **address, size_t size);
    DriverResult (*release)(void *address);
    DriverResult (*copy)(void *to, const void *from, size_t size, unsigned direction);
    DriverResult (*find_variable)(void **address, size_t *size, DriverModule *module,
                                  const char *name);
    DriverResult (*properties)(HipProperties *properties, int index);
} HipCalls;

#define HIP_SYMBOLS(ROW)                                                                           \
    ROW(hipInit, common.init)                                                                      \
    ROW(hipGetDeviceCount, common.count_devices)                                                   \
    ROW(hipModuleLoadData, common.load_module)                                                     \
    ROW(hipModuleUnload, common.unload_module)                                                     \
    ROW(hipModuleGetFunction, common.find_function)                                                \
    ROW(hipFuncGetAttribute, common.function_attribute)                                            \
    ROW(hipModuleLaunchKernel, common.launch)                                                      \
    ROW(hipStreamQuery, common.query)                                                              \
    ROW(hipStreamSynchronize, common.synchronize)                                                  \
    ROW(hipGetErrorName, result_name)                                                              \
    ROW(hipRuntimeGetVersion, runtime_version)                                                     \
    ROW(hipSetDevice, set_device)                                                                  \
    ROW(hipMalloc, allocate)                                                                       \
    ROW(hipFree, release)                                                                          \
    ROW(hipMemcpy, copy)

#define HIP_OPTIONAL_SYMBOLS(ROW)                                                                  \
    ROW(hipModuleGetGlobal, find_variable)                                                         \
    ROW(hipDeviceGetLimit, common.get_limit)

/* From ROCm 5.3 on, so the headers that the tests compare with lack it. */
#define HIP_SET_LIMIT_SYMBOL "hipDeviceSetLimit"

#endif
