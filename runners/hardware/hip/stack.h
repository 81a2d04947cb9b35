/* stack.h: the stack that a kernel of a linked AMD code object uses.
 * The size in its descriptor can leave out functions that call each other. So frames are read
 * from the instructions that raise the stack pointer, in the whole object. */
#ifndef LANESMITH_RUNNERS_HARDWARE_HIP_STACK_H
#define LANESMITH_RUNNERS_HARDWARE_HIP_STACK_H
#include "runners/hardware/executor/driver.h"

StackUse code_object_stack_use(const ElfFile *object, const char *kernel);

#endif
