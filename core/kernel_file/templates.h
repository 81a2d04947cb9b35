/* templates.h: kernel templates in CUDA or HIP source, which compile to nothing until they are
 * instantiated. It reads the file's own text, and follows no macros or headers. */
#ifndef LANESMITH_CORE_KERNEL_FILE_TEMPLATES_H
#define LANESMITH_CORE_KERNEL_FILE_TEMPLATES_H
#include "core/program/kernel.h"

/* Adds to Kernel.left_out each one in `source` of which the kernel's module has no instance. */
void templates_note_unused(Arena *arena, Bytes source, Kernel *kernel);

#endif
