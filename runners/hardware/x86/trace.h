/* trace.h: logs a kernel's accesses to the pages that hold atomic cells.
 * The pages are made inaccessible; each fault is noted, and its instruction is then run as
 * a single step with the pages open. That is slow, so a log ends with the last thread that
 * fitted within TRACE_MAX_ACCESSES. */
#ifndef LANESMITH_RUNNERS_HARDWARE_X86_TRACE_H
#define LANESMITH_RUNNERS_HARDWARE_X86_TRACE_H
#include <sys/ucontext.h>

#include "runners/hardware/executor/device.h"

enum { TRACE_MAX_ACCESSES = 1 << 15 };

void trace_begin(Arena *arena, const DeviceRequest *request, const Buffer *buffers);
void trace_enter_thread(uint32_t thread);
/* Opens the pages again, and decodes what was noted. */
AccessLog trace_end(Arena *arena, const Buffer *buffers);

/* For the signal handler. Each returns whether the signal was the tracer's. */
bool trace_handle_fault(uintptr_t address, greg_t *registers);
bool trace_handle_step(greg_t *registers);
/* Whether anything was noted since the last call: tracing is not the kernel's own time. */
bool trace_has_advanced(void);

#endif
