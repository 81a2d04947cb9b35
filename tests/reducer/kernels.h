/* kernels.h: kernels for the tests of edits, passes and triage. They last until the program ends.
 */
#ifndef LANESMITH_TESTS_REDUCER_KERNELS_H
#define LANESMITH_TESTS_REDUCER_KERNELS_H
#include "core/exec/outcome.h"
#include "core/program/kernel.h"

/* With one launch. Seeds take turns among PTX, and IR for AMDGPU, x86 and NVPTX. */
Kernel random_kernel(uint64_t seed, uint32_t instructions);
/* A kernel that stores %r0 after `body`. It has %r0 to %r9, %p0 to %p3, and 7 in %r1. */
Kernel ptx_kernel_around(const char *body);
Kernel parsed_kernel(const char *text);
const char *kernel_text(const Kernel *kernel);
/* The reference must find no fault with it. */
Outcome reference_outcome(const Kernel *kernel);
/* `changed` may have gained buffers at the end, or lost those that were never written. */
void assert_same_outputs(const Kernel *original, const Kernel *changed);

#endif
