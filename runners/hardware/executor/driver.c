#include "runners/hardware/executor/driver.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "runners/hardware/executor/device.h"

typedef enum Severity {
    CORRUPTS_EXECUTOR, /* also every result that is not in the table */
    HARMLESS,
    KERNEL_FAULTED,
    KERNEL_HUNG,
} Severity;

typedef struct ResultInfo {
    DriverResult result;
    Severity severity;
    const char *explanation;
} ResultInfo;

static const ResultInfo result_infos[] = {
    {DRIVER_INVALID_VALUE, HARMLESS, NULL},
    {DRIVER_OUT_OF_MEMORY, HARMLESS, "other programs may be using the GPU's memory"},
    {DRIVER_STUB_LIBRARY, HARMLESS, "that library is the toolkit's stub, not the driver"},
    {DRIVER_DEVICE_UNAVAILABLE, HARMLESS, "another process may hold the GPU in exclusive mode"},
    {DRIVER_NO_DEVICE, HARMLESS, "no GPU is visible"},
    {DRIVER_INVALID_DEVICE, HARMLESS, "no such GPU is visible"},
    {DRIVER_INVALID_IMAGE, HARMLESS, "the driver may be older than the compiler"},
    {DRIVER_NO_BINARY_FOR_GPU, HARMLESS, "the code is for another GPU, or a newer driver"},
    {DRIVER_NOT_FOUND, HARMLESS, NULL},
    {DRIVER_SYSTEM_NOT_READY, HARMLESS, "a service of the driver's is not running"},
    {DRIVER_SYSTEM_MISMATCH, HARMLESS, "the library and the kernel module differ in version"},
    {DRIVER_COMPAT_NOT_SUPPORTED, HARMLESS, "this GPU cannot use the forward-compatible driver"},
    {DRIVER_LAUNCH_TIMEOUT, KERNEL_HUNG, "the display watchdog stopped the kernel"},
    {DRIVER_ILLEGAL_ADDRESS, KERNEL_FAULTED, "illegal address"},
    {DRIVER_ASSERT, KERNEL_FAULTED, "failed assertion"},
    {DRIVER_STACK_ERROR, KERNEL_FAULTED, "corrupt or exhausted stack"},
    {DRIVER_ILLEGAL_INSTRUCTION, KERNEL_FAULTED, "illegal instruction"},
    {DRIVER_MISALIGNED_ADDRESS, KERNEL_FAULTED, "misaligned address"},
    {DRIVER_INVALID_ADDRESS_SPACE, KERNEL_FAULTED, "wrong address space"},
    {DRIVER_INVALID_PC, KERNEL_FAULTED, "invalid program counter"},
    {DRIVER_LAUNCH_FAILED, KERNEL_FAULTED, "trap or other exception"},
    {DRIVER_TENSOR_MEMORY_LEAK, KERNEL_FAULTED, "tensor memory was not freed"},
};

/* What results mean when they come from a launch. They leave the process and the GPU sound. */
static const struct {
    DriverResult result;
    const char *explanation;
} refusals[] = {
    {DRIVER_INVALID_VALUE, "the grid, block or shared memory does not suit the kernel or the GPU"},
    {DRIVER_OUT_OF_MEMORY, "the GPU has no room for the kernel's local memory"},
    {DRIVER_INVALID_CONFIGURATION, "the grid or block does not suit the kernel or the GPU"},
    {DRIVER_ILLEGAL_STATE, "the runtime cannot serve it; code that opt has not seen asks for a "
                           "hostcall buffer, which needs PCIe atomics"},
    {DRIVER_OUT_OF_RESOURCES, "the block needs more registers or memory than there are"},
    {DRIVER_INVALID_CLUSTER_SIZE, "the kernel's cluster size does not suit the grid or the GPU"},
};

/* The loader's message starts with the file at fault, which may be one that `name` needs. */
static bool says_absent(const char *message, const char *name) {
    return string_starts_with(message, name) && strstr(message, strerror(ENOENT));
}

bool driver_open(const Driver *driver, Arena *arena, bool *is_installed, Error *err) {
    driver->prepare_environment();
    const char *chosen[] = {getenv(driver->library_variable), NULL};
    bool is_chosen = chosen[0] && *chosen[0];
    const char *const *candidates = is_chosen ? chosen : driver->library_names(arena);
    *is_installed = false;
    for (const char *const *name = candidates; *name; name++) {
        void *library = dlopen(*name, RTLD_NOW);
        if (library) {
            *is_installed = true;
            return driver->bind(library, err);
        }
        const char *message = dlerror();
        bool exists = !says_absent(message, *name);
        if (name == candidates || (exists && !*is_installed))
            error_set(err, is_chosen ? "%s (named by %s)" : "%s (%s can name the library)", message,
                      driver->library_variable);
        *is_installed = *is_installed || exists;
    }
    return false;
}

static bool bind_symbol(void *library, const DriverSymbol *symbol) {
    void *address = dlsym(library, symbol->name);
    memcpy(symbol->pointer, &address, sizeof address);
    return address != NULL;
}

bool driver_bind(void *library, const DriverSymbol *symbols, size_t count, Error *err) {
    for (const DriverSymbol *symbol = symbols; symbol < symbols + count; symbol++)
        if (!bind_symbol(library, symbol))
            return FAIL(err, "the driver's library lacks %s", symbol->name);
    return true;
}

void driver_bind_optional(void *library, const DriverSymbol *symbols, size_t count) {
    for (const DriverSymbol *symbol = symbols; symbol < symbols + count; symbol++)
        bind_symbol(library, symbol);
}

static ResultInfo result_info(DriverResult result) {
    for (size_t i = 0; i < COUNT_OF(result_infos); i++)
        if (result_infos[i].result == result)
            return result_infos[i];
    return (ResultInfo){result, CORRUPTS_EXECUTOR, NULL};
}

static void explain(const Driver *driver, DriverResult result, const char *action,
                    const char *explanation, Error *err) {
    const char *name = driver->result_name(result);
    error_set(err, "cannot %s: %s (%u)%s%s", action, name ? name : "error", result,
              explanation ? ": " : "", explanation ? explanation : "");
}

bool driver_check(const Driver *driver, DriverResult result, const char *action, Error *err) {
    if (result == DRIVER_SUCCESS)
        return true;
    ResultInfo info = result_info(result);
    explain(driver, result, action, info.explanation, err);
    if (info.severity != HARMLESS)
        device_abandon(err);
    return false;
}

const char *driver_refusal(const Driver *driver, Arena *arena, DriverResult result,
                           const char *action) {
    for (size_t i = 0; i < COUNT_OF(refusals); i++) {
        if (refusals[i].result != result)
            continue;
        Error refusal;
        explain(driver, result, action, refusals[i].explanation, &refusal);
        return arena_string(arena, refusal.message);
    }
    return NULL;
}

void driver_check_kernel(const Driver *driver, DriverResult result, const char *action) {
    ResultInfo info = result_info(result);
    if (result == DRIVER_OUT_OF_RESOURCES)
        device_end_run(RUN_UNSUPPORTED, "%s",
                       driver_refusal(driver, &(Arena){0}, result, "run the kernel"));
    if (info.severity == KERNEL_FAULTED || info.severity == KERNEL_HUNG)
        device_end_run(info.severity == KERNEL_HUNG ? RUN_HANG : RUN_FAULT, "%s (error %u)",
                       info.explanation, result);
    Error err;
    if (!driver_check(driver, result, action, &err))
        device_abandon(&err);
}
