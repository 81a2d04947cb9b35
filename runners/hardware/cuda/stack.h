/* stack.h: the stack that a cubin's kernel uses, for sm_70 and later.
 * A cubin marks neither an alloca nor recursion, and may record 0 bytes for a recursive
 * function's frame. So frames are read from the instructions that lower the stack pointer. */
#ifndef LANESMITH_RUNNERS_HARDWARE_CUDA_STACK_H
#define LANESMITH_RUNNERS_HARDWARE_CUDA_STACK_H
#include "runners/hardware/executor/driver.h"

enum { DEPTH_WITHOUT_RECURSION = 2 };

StackUse cubin_stack_use(const ElfFile *cubin, const char *kernel);

#endif
