/* driver.h: what the CUDA and HIP libraries have in common, which is nearly everything:
 * HIP copied the signatures and result codes. The tests check both against the real headers. */
#ifndef LANESMITH_RUNNERS_HARDWARE_EXECUTOR_DRIVER_H
#define LANESMITH_RUNNERS_HARDWARE_EXECUTOR_DRIVER_H
#include "core/base/text.h"
#include "runners/gpu.h"
#include "runners/machine/elf.h"

typedef unsigned DriverResult;
typedef unsigned long long DeviceAddress;
typedef struct DriverModule DriverModule;
typedef struct DriverFunction DriverFunction;
typedef struct DriverStream DriverStream;

enum {
    DRIVER_SUCCESS = 0,
    DRIVER_INVALID_VALUE = 1,
    DRIVER_OUT_OF_MEMORY = 2,
    DRIVER_INVALID_CONFIGURATION = 9,
    DRIVER_STUB_LIBRARY = 34,
    DRIVER_DEVICE_UNAVAILABLE = 46,
    DRIVER_NO_DEVICE = 100,
    DRIVER_INVALID_DEVICE = 101,
    DRIVER_INVALID_IMAGE = 200,
    DRIVER_NO_BINARY_FOR_GPU = 209,
    DRIVER_ILLEGAL_STATE = 401,
    DRIVER_NOT_FOUND = 500,
    DRIVER_NOT_READY = 600,
    DRIVER_ILLEGAL_ADDRESS = 700,
    DRIVER_OUT_OF_RESOURCES = 701,
    DRIVER_LAUNCH_TIMEOUT = 702,
    DRIVER_ASSERT = 710,
    DRIVER_STACK_ERROR = 714,
    DRIVER_ILLEGAL_INSTRUCTION = 715,
    DRIVER_MISALIGNED_ADDRESS = 716,
    DRIVER_INVALID_ADDRESS_SPACE = 717,
    DRIVER_INVALID_PC = 718,
    DRIVER_LAUNCH_FAILED = 719,
    DRIVER_TENSOR_MEMORY_LEAK = 721,
    DRIVER_SYSTEM_NOT_READY = 802,
    DRIVER_SYSTEM_MISMATCH = 803,
    DRIVER_COMPAT_NOT_SUPPORTED = 804,
    DRIVER_INVALID_CLUSTER_SIZE = 912,
};
enum { DRIVER_FUNCTION_MAX_THREADS = 0, DRIVER_FUNCTION_MAX_DYNAMIC_SHARED = 8 };
enum { DRIVER_LIMIT_STACK_SIZE = 0 };

typedef struct DriverCalls {
    DriverResult (*init)(unsigned flags);
    DriverResult (*count_devices)(int *count);
    DriverResult (*load_module)(DriverModule **module, const void *image);
    DriverResult (*unload_module)(DriverModule *module);
    DriverResult (*find_function)(DriverFunction **function, DriverModule *module,
                                  const char *name);
    DriverResult (*function_attribute)(int *value, unsigned attribute, DriverFunction *function);
    DriverResult (*allocate)(DeviceAddress *address, size_t size);
    DriverResult (*release)(DeviceAddress address);
    DriverResult (*upload)(DeviceAddress to, const void *from, size_t size);
    DriverResult (*download)(void *to, DeviceAddress from, size_t size);
    DriverResult (*launch)(DriverFunction *function, unsigned grid_x, unsigned grid_y,
                           unsigned grid_z, unsigned block_x, unsigned block_y, unsigned block_z,
                           unsigned shared_bytes, DriverStream *stream, void **parameters,
                           void **extra);
    DriverResult (*query)(DriverStream *stream);
    DriverResult (*synchronize)(DriverStream *stream);
    /* Few kernels need the rest, so each is NULL if the library lacks it. */
    DriverResult (*find_variable)(DeviceAddress *address, size_t *size, DriverModule *module,
                                  const char *name);
    DriverResult (*set_limit)(unsigned limit, size_t value);
    DriverResult (*get_limit)(size_t *value, unsigned limit);
} DriverCalls;

/* What a kernel's machine code says of each thread's stack. */
typedef struct StackUse {
    uint32_t sized_depth; /* the driver makes room by itself for a call_depth up to this */
    bool may_have_alloca; /* but never for an alloca whose size is known only at run time */
    uint64_t fixed_bytes;
    uint64_t largest_frame; /* of the functions that it may call */
} StackUse;

#define STATIC_STACK ((StackUse){.sized_depth = UINT32_MAX})

/* One vendor's library. */
typedef struct Driver {
    const char *vendor;
    const DriverCalls *calls;
    const char *library_variable;
    /* The files to try, in order; NULL-terminated. */
    const char *const *(*library_names)(Arena *arena);
    void (*prepare_environment)(void);
    /* Fills in the calls. */
    bool (*bind)(void *library, Error *err);
    const char *(*result_name)(DriverResult result);
    bool (*identify)(Arena *arena, uint32_t index, Gpu *gpu, Error *err);
    bool (*select)(uint32_t index, Error *err);
    /* Refuses an image that this driver must not be given. */
    bool (*check_image)(Bytes image, Error *err);
    DriverResult (*allow_shared_bytes)(DriverFunction *function, uint32_t size);
    StackUse (*stack_use)(const ElfFile *image, const char *kernel);
    /* The rest may be NULL. */
    size_t (*most_stack_bytes)(void); /* for a runtime that accepts more than it gives */
    void (*deselect)(void);
    /* For a runtime that reports faults by aborting: what it prints when the cause is instead
     * that it lacks memory for the kernel. */
    const char *abort_for_resources;
} Driver;

typedef struct DriverSymbol {
    const char *name;
    void *pointer; /* to the function pointer to fill */
} DriverSymbol;

/* Opens the library that the driver's variable names, else the first of its usual ones.
 * On failure, `is_installed` says whether there was such a file. */
bool driver_open(const Driver *driver, Arena *arena, bool *is_installed, Error *err);
bool driver_bind(void *library, const DriverSymbol *symbols, size_t count, Error *err);
/* Sets the pointer of a symbol that the library lacks to NULL. */
void driver_bind_optional(void *library, const DriverSymbol *symbols, size_t count);

/* Turns a result into an error that starts "cannot ACTION". After a result that may have
 * corrupted the process, it abandons the executor instead of returning. */
bool driver_check(const Driver *driver, DriverResult result, const char *action, Error *err);
/* For a call that prepares or makes a launch: if the result says that this kernel asks for
 * more than the GPU has, a text like driver_check's. Else NULL. */
const char *driver_refusal(const Driver *driver, Arena *arena, DriverResult result,
                           const char *action);
/* For while a kernel is in flight. Returns only on success: any other result ends the run if
 * it is the kernel's doing, and else abandons the executor. */
void driver_check_kernel(const Driver *driver, DriverResult result, const char *action);

#endif
