#include "runners/hardware/executor/gpu_stack.h"

#include <assert.h>
#include <inttypes.h>

#include "core/numeric/integer.h"

/* The guess is the most that every runtime gives. */
enum { DEFAULT_BYTES = 1 << 10, GUESSED_BYTES = 16 << 10, STACK_ALIGNMENT = 16 };

static bool is_raised;

static bool raise_limit(const Driver *driver, size_t size) {
    const DriverCalls *calls = driver->calls;
    if (!calls->set_limit || (driver->most_stack_bytes && size > driver->most_stack_bytes()) ||
        calls->set_limit(DRIVER_LIMIT_STACK_SIZE, size) != DRIVER_SUCCESS)
        return false;
    is_raised = true;
    size_t given = size; /* a driver may clamp the value and still report success */
    if (calls->get_limit)
        calls->get_limit(&given, DRIVER_LIMIT_STACK_SIZE);
    return given >= size;
}

static bool is_guess(StackUse use, uint32_t call_depth) {
    return use.may_have_alloca || !call_depth;
}

uint64_t gpu_stack_limit(StackUse use, uint32_t call_depth, uint64_t alloca_bytes) {
    if (!use.may_have_alloca && (call_depth ? call_depth : UINT32_MAX) <= use.sized_depth)
        return 0;
    /* The depth counts the kernel, which leaves a frame for a routine of the compiler's own. */
    uint64_t need = use.fixed_bytes + call_depth * use.largest_frame;
    /* On AMD, each alloca takes the most that any lane asks for, so a thread's total may not do. */
    if (is_guess(use, call_depth))
        need = MAX_OF(need + 2 * alloca_bytes, GUESSED_BYTES);
    return need > DEFAULT_BYTES ? align_up(need, STACK_ALIGNMENT) : 0;
}

const char *gpu_stack_reserve(const Driver *driver, Arena *arena, StackUse use,
                              const DeviceRequest *request) {
    assert(!is_raised);
    uint64_t need = gpu_stack_limit(use, request->call_depth, request->alloca_bytes);
    if (!need)
        return NULL;
    if (!raise_limit(driver, need))
        return arena_printf(arena,
                            "the kernel may need %" PRIu64 " bytes of stack for each thread, and "
                            "this %s driver cannot give that much",
                            need, driver->vendor);
    if (is_guess(use, request->call_depth))
        device_set_caveat(arena_printf(
            arena, "the kernel may need more than the %" PRIu64 " bytes of stack it had", need));
    return NULL;
}

void gpu_stack_release(const Driver *driver) {
    device_set_caveat(NULL);
    if (is_raised)
        driver->calls->set_limit(DRIVER_LIMIT_STACK_SIZE, DEFAULT_BYTES);
    is_raised = false;
}
