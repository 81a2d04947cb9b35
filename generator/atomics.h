/* atomics.h: atomic operations whose outcome does not depend on the order of the threads.
 * A cell is a few bytes that many threads update atomically, and that nothing else touches
 * meanwhile. The old value that an update returns reveals the order, so each cell has one CellUse
 * for life, which fixes its operations and what may be done with their results. */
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
