/* size.h: which of two kernels is simpler. Every step of a reduction lowers the size, so it ends.
 * While a kernel is reduced, Instr.line is an instruction's identity. */
#ifndef LANESMITH_REDUCER_SIZE_H
#define LANESMITH_REDUCER_SIZE_H
#include "core/program/kernel.h"

/* In the line of an instruction that only brings a value in or out. */
enum { PLUMBING_LINE = 1 << 30 };

/* Gives a line to each instruction that lacks one; while `last_line` is 0, to all. */
void number_lines(Module *module, uint32_t *last_line);

/* Compared in this order. */
typedef struct Size {
    uint64_t work; /* instructions, without plumbing and copies */
    uint64_t instructions;
    uint64_t threads;
    uint64_t detail; /* operands, modifiers, widths and the digits of constants */
    uint64_t data;   /* in the launch */
} Size;

Size size_of_kernel(const Kernel *kernel);
/* Negative if `a` is the simpler. */
int size_compare(const Size *a, const Size *b);

static inline uint32_t launch_threads(const Launch *launch) {
    return dim3_volume(launch->grid) * dim3_volume(launch->block);
}

#endif
