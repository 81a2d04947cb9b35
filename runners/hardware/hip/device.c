/* The Driver for AMD's libamdhip64. */
#include <elf.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/file.h"
#include "runners/hardware/executor/gpu_device.h"
#include "runners/hardware/hip/api.h"
#include "runners/hardware/hip/stack.h"

/* A version is 10,000,000 * major + 100,000 * minor + patch. */
enum { VERSION_MAJOR = 10000000, VERSION_MINOR = 100000 };
enum { CODE_OBJECT_6_ABI = 4, FIRST_TO_LOAD_CODE_OBJECT_6 = 6 * VERSION_MAJOR + 3 * VERSION_MINOR };
/* These runtimes accept a larger stack limit, and cut it down at the launch without a word. */
enum {
    FIRST_TO_CLAMP_STACK = 5 * VERSION_MAJOR + 3 * VERSION_MINOR,
    END_OF_STACK_CLAMP = 7 * VERSION_MAJOR,
    CLAMPED_STACK_BYTES = 16 << 10,
};

static const Driver driver;
static HipCalls hip;
static size_t arch_name_offset;
static int runtime_version;

static void *as_pointer(DeviceAddress address) {
    return (void *)(uintptr_t)address; /* NOLINT(performance-no-int-to-ptr): never dereferenced */
}

static DriverResult allocate(DeviceAddress *address, size_t size) {
    void *pointer = NULL;
    DriverResult result = hip.allocate(&pointer, size);
    *address = (uintptr_t)pointer;
    return result;
}

static DriverResult release(DeviceAddress address) {
    return hip.release(as_pointer(address));
}

static DriverResult upload(DeviceAddress to, const void *from, size_t size) {
    return hip.copy(as_pointer(to), from, size, HIP_COPY_TO_DEVICE);
}

static DriverResult download(void *to, DeviceAddress from, size_t size) {
    return hip.copy(to, as_pointer(from), size, HIP_COPY_TO_HOST);
}

static DriverResult find_variable(DeviceAddress *address, size_t *size, DriverModule *module,
                                  const char *name) {
    void *pointer = NULL;
    DriverResult result = hip.find_variable(&pointer, size, module, name);
    *address = (uintptr_t)pointer;
    return result;
}

static const char *const *library_names(Arena *arena) {
    static const char *const files[] = {"libamdhip64.so.7", "libamdhip64.so.6", "libamdhip64.so.5",
                                        "libamdhip64.so"};
    const char *root = getenv("ROCM_PATH");
    const char *folder = path_join(arena, root && *root ? root : "/opt/rocm", "lib");
    StringList names = {0};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        LIST_PUSH(arena, &names, files[i]);
        LIST_PUSH(arena, &names, path_join(arena, folder, files[i]));
    }
    LIST_PUSH(arena, &names, NULL);
    return names.items;
}

/* A launch that blocks could not be timed out. */
static void prepare_environment(void) {
    unsetenv("HIP_LAUNCH_BLOCKING");
    unsetenv("AMD_SERIALIZE_KERNEL");
}

static bool bind_library(void *library, Error *err) {
#define SYMBOL(name, field) {#name, &hip.field},
    static const DriverSymbol symbols[] = {HIP_SYMBOLS(SYMBOL)};
    static const DriverSymbol optional[] = {{HIP_SET_LIMIT_SYMBOL, &hip.common.set_limit},
                                            HIP_OPTIONAL_SYMBOLS(SYMBOL)};
    hip.common = (DriverCalls){
        .allocate = allocate, .release = release, .upload = upload, .download = download};
    if (!driver_bind(library, symbols, COUNT_OF(symbols), err))
        return false;
    driver_bind_optional(library, optional, COUNT_OF(optional));
    hip.common.find_variable = hip.find_variable ? find_variable : NULL;
    arch_name_offset = HIP_NEW_ARCH_NAME_OFFSET;
    if (driver_bind(library, &(DriverSymbol){HIP_NEW_PROPERTIES_SYMBOL, &hip.properties}, 1, err))
        return true;
    arch_name_offset = HIP_OLD_ARCH_NAME_OFFSET;
    return driver_bind(library, &(DriverSymbol){HIP_OLD_PROPERTIES_SYMBOL, &hip.properties}, 1,
                       err);
}

static const char *result_name(DriverResult result) {
    return hip.result_name(result);
}

static bool identify(Arena *arena, uint32_t index, Gpu *gpu, Error *err) {
    char *properties = arena_alloc(arena, HIP_PROPERTIES_ROOM, 1);
    if (hip.runtime_version(&runtime_version) ||
        hip.properties((HipProperties *)properties, (int)index))
        return FAIL(err, "AMD GPU %u does not answer", index);
    /* In gfx942:sramecc+:xnack-, the settings do not matter: llc's code suits all of them. */
    char *arch = arena_substring(arena, properties + arch_name_offset, HIP_NAME_BYTES);
    arch[strcspn(arch, ":")] = '\0';
    *gpu = (Gpu){.index = index, .name = arena_substring(arena, properties, HIP_NAME_BYTES)};
    gpu->driver = arena_printf(arena, "HIP %d.%d", runtime_version / VERSION_MAJOR,
                               runtime_version % VERSION_MAJOR / VERSION_MINOR);
    return arch_parse(ARCH_AMD, arch, &gpu->arch, err) ||
           FAIL(err, "%s does not say what architecture AMD GPU %u has", gpu->driver, index);
}

static bool select_gpu(uint32_t index, Error *err) {
    return driver_check(&driver, hip.set_device((int)index), "use the GPU", err);
}

static bool check_image(Bytes image, Error *err) {
    return image.data[EI_ABIVERSION] < CODE_OBJECT_6_ABI ||
           runtime_version >= FIRST_TO_LOAD_CODE_OBJECT_6 ||
           FAIL(err, "code object version 6 needs ROCm 6.3: give llc "
                     "--amdhsa-code-object-version=5");
}

/* A launch checks the static and the dynamic part apart, and the runtime aborts on their sum. */
static DriverResult allow_shared_bytes(DriverFunction *function, uint32_t size) {
    int most = INT_MAX;
    hip.common.function_attribute(&most, DRIVER_FUNCTION_MAX_DYNAMIC_SHARED, function);
    return size > (uint32_t)most ? DRIVER_INVALID_VALUE : DRIVER_SUCCESS;
}

static size_t most_stack_bytes(void) {
    bool clamps = runtime_version >= FIRST_TO_CLAMP_STACK && runtime_version < END_OF_STACK_CLAMP;
    return clamps ? CLAMPED_STACK_BYTES : SIZE_MAX;
}

static const Driver driver = {
    .vendor = "AMD",
    .calls = &hip.common,
    .library_variable = "LANESMITH_HIP_LIBRARY",
    .library_names = library_names,
    .prepare_environment = prepare_environment,
    .bind = bind_library,
    .result_name = result_name,
    .identify = identify,
    .select = select_gpu,
    .check_image = check_image,
    .allow_shared_bytes = allow_shared_bytes,
    .stack_use = code_object_stack_use,
    .most_stack_bytes = most_stack_bytes,
    .abort_for_resources = "HSA_STATUS_ERROR_OUT_OF_RESOURCES",
};

const Device hip_device = GPU_DEVICE("hip", &driver);
