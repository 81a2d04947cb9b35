/* gpu_stack.h: the stack limit for a kernel whose stack the compiler could not size.
 * A runtime gives such a kernel 1 KiB for each thread. What overflows that faults, or on AMD
 * may just compute something else. A limit costs its size for every thread that the GPU can
 * hold, so it is no larger than the launch needs, and lasts for that launch only. */
#ifndef LANESMITH_RUNNERS_HARDWARE_EXECUTOR_GPU_STACK_H
#define LANESMITH_RUNNERS_HARDWARE_EXECUTOR_GPU_STACK_H
#include "runners/hardware/executor/device.h"
#include "runners/hardware/executor/driver.h"

/* The limit for a run with these figures of the reference's; 0 if the default will do. */
uint64_t gpu_stack_limit(StackUse use, uint32_t call_depth, uint64_t alloca_bytes);
/* Returns why the kernel cannot have the stack that it needs, or NULL. */
const char *gpu_stack_reserve(const Driver *driver, Arena *arena, StackUse use,
                              const DeviceRequest *request);
/* Call this after each gpu_stack_reserve, when no kernel is in flight. */
void gpu_stack_release(const Driver *driver);

#endif
