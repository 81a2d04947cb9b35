/* size.h: which of two kernels is simpler. Every step of a reduction lowers the size, so it ends.
 */
#ifndef LANESMITH_REDUCER_SIZE_H
#define LANESMITH_REDUCER_SIZE_H
#include "core/program/kernel.h"

/* Compared in this order. */
typedef struct Size {
    uint64_t work; /* instructions, without copies and those that only do I/O */
    uint64_t instructions;
    uint64_t threads;
    uint64_t detail; /* opcodes, operands, modifiers, widths and the digits of constants */
    uint64_t data;   /* in the launch */
} Size;

Size size_of_kernel(const Kernel *kernel);
/* Negative if `a` is the simpler. */
int size_compare(const Size *a, const Size *b);

static inline uint32_t launch_threads(const Launch *launch) {
    return dim3_volume(launch->grid) * dim3_volume(launch->block);
}

#endif
