/* atomics.h: atomic operations whose outcome does not depend on the order of the threads.
 * A contended cell keeps one pattern for life, and nothing else touches it while threads
 * contend. What an operation returns reveals the order, so each pattern has its own way to
 * use it, or none. */
#ifndef LANESMITH_GENERATOR_ATOMICS_H
#define LANESMITH_GENERATOR_ATOMICS_H
#include "generator/context.h"

/* In the kernel's entry block; `buffer` points to the cells in global memory. */
void atomics_begin(Generator *gen, Operand buffer);
/* What that buffer must hold at the launch: a whole number of 32-bit words. */
const uint8_t *atomics_initial_cells(const Generator *gen, uint32_t *size);

/* Statements; the first only in the kernel. */
void atomics_contend(Generator *gen);
void atomics_private(Generator *gen);

#endif
