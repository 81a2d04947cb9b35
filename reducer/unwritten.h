/* unwritten.h: the commonest undefined behaviour that edits bring in, found without running. */
#ifndef LANESMITH_REDUCER_UNWRITTEN_H
#define LANESMITH_REDUCER_UNWRITTEN_H
#include "core/program/program.h"

/* How many operands read a register that nothing can have written. An instruction that is not
 * modelled is taken to write each register that it names. */
uint32_t count_unwritten_reads(Module *module);

#endif
