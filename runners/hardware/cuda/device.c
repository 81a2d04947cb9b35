/* The Driver for NVIDIA's libcuda. */
#include <stdlib.h>
#include <string.h>

#include "runners/hardware/cuda/api.h"
#include "runners/hardware/cuda/stack.h"
#include "runners/hardware/executor/gpu_device.h"

/* A version is 1000 * major + 10 * minor. */
enum { VERSION_MAJOR = 1000, VERSION_MINOR = 10, NAME_BYTES = 256 };

static const Driver driver;
static CudaCalls cuda;
static int driver_version, selected_device;

/* Load errors must show at once, a launch must not block, and no PTX may be compiled. */
static void prepare_environment(void) {
    setenv("CUDA_MODULE_LOADING", "EAGER", true);
    unsetenv("CUDA_LAUNCH_BLOCKING");
    unsetenv("CUDA_FORCE_PTX_JIT");
}

static const char *const *library_names(UNUSED Arena *arena) {
    static const char *const names[] = {"libcuda.so.1", NULL};
    return names;
}

static bool bind_library(void *library, Error *err) {
#define SYMBOL(name, field) {#name, &cuda.field},
    static const DriverSymbol symbols[] = {CUDA_SYMBOLS(SYMBOL)};
    static const DriverSymbol optional[] = {CUDA_OPTIONAL_SYMBOLS(SYMBOL)};
    driver_bind_optional(library, optional, COUNT_OF(optional));
    return driver_bind(library, symbols, COUNT_OF(symbols), err);
}

static const char *result_name(DriverResult result) {
    const char *name = NULL;
    return cuda.result_name(result, &name) == DRIVER_SUCCESS ? name : NULL;
}

static bool identify(Arena *arena, uint32_t index, Gpu *gpu, Error *err) {
    int device = 0, major = 0, minor = 0, has_watchdog = 0;
    char *name = arena_alloc(arena, NAME_BYTES, 1);
    if (cuda.driver_version(&driver_version) || cuda.get_device(&device, (int)index) ||
        cuda.device_name(name, NAME_BYTES - 1, device) ||
        cuda.device_attribute(&major, CUDA_DEVICE_MAJOR, device) ||
        cuda.device_attribute(&minor, CUDA_DEVICE_MINOR, device) ||
        cuda.device_attribute(&has_watchdog, CUDA_DEVICE_HAS_WATCHDOG, device))
        return FAIL(err, "NVIDIA GPU %u does not answer", index);
    *gpu = (Gpu){.index = index, .name = name};
    gpu->driver = arena_printf(arena, "CUDA %d.%d driver%s", driver_version / VERSION_MAJOR,
                               driver_version % VERSION_MAJOR / VERSION_MINOR,
                               has_watchdog ? " with a display watchdog" : "");
    return arch_parse(ARCH_NVIDIA, arena_printf(arena, "sm_%d%d", major, minor), &gpu->arch, err);
}

static bool select_gpu(uint32_t index, Error *err) {
    const char *action = "use the GPU";
    CudaContext *context = NULL;
    return driver_check(&driver, cuda.get_device(&selected_device, (int)index), action, err) &&
           driver_check(&driver, cuda.retain_context(&context, selected_device), action, err) &&
           driver_check(&driver, cuda.set_context(context), action, err);
}

static void deselect(void) {
    cuda.release_context(selected_device);
}

/* ptxas signs its output. Where it does not, the driver's own refusal has to do. */
static bool check_image(Bytes image, Error *err) {
    static const char signature[] = "Cuda compilation tools, release ";
    const char *end = image.data + image.size;
    const char *digit = memmem(image.data, image.size, signature, strlen(signature));
    if (!digit)
        return true;
    int major = 0;
    for (digit += strlen(signature);
         digit < end && *digit >= '0' && *digit <= '9' && major < VERSION_MAJOR; digit++)
        major = major * 10 + (*digit - '0');
    return major <= driver_version / VERSION_MAJOR ||
           FAIL(err,
                "this driver runs code from CUDA %d and earlier, but ptxas is from CUDA %d: update "
                "the driver, or use an older ptxas",
                driver_version / VERSION_MAJOR, major);
}

static DriverResult allow_shared_bytes(DriverFunction *function, uint32_t size) {
    return cuda.set_function_attribute(function, DRIVER_FUNCTION_MAX_DYNAMIC_SHARED, (int)size);
}

static const Driver driver = {
    .vendor = "NVIDIA",
    .calls = &cuda.common,
    .library_variable = "LANESMITH_CUDA_LIBRARY",
    .library_names = library_names,
    .prepare_environment = prepare_environment,
    .bind = bind_library,
    .result_name = result_name,
    .identify = identify,
    .select = select_gpu,
    .check_image = check_image,
    .allow_shared_bytes = allow_shared_bytes,
    .stack_use = cubin_stack_use,
    .deselect = deselect,
};

const Device cuda_device = GPU_DEVICE("cuda", &driver);
