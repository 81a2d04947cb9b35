/* bare.h: a bare function is an IR function that is not a kernel, such as `i32 @f(<4 x i32>)` or a
 * `main`. Each gets a kernel that calls it, after the file's own text. That call is never inlined,
 * so the compiler meets the function as it was written. */
#ifndef LANESMITH_CORE_KERNEL_FILE_BARE_H
#define LANESMITH_CORE_KERNEL_FILE_BARE_H
#include "core/program/kernel.h"

/* Does nothing for PTX, or if `launch` starts a kernel already. Otherwise replaces the module and
 * its text, points `launch` at the new kernel, and appends buffers for the results if it has
 * just the function's own arguments. `notes` gets where the results are. */
bool bare_add_callers(Arena *arena, const char *path, Kernel *kernel, Launch *launch,
                      StringList *notes, Error *err);
/* Names the external functions that nothing launches or calls, as many of LLVM's tests have; NULL
 * if there are none. `only` is the kernel that is launched, or NULL if all are. */
const char *bare_describe_uncalled(Arena *arena, const Kernel *kernel, const char *only);

#endif
