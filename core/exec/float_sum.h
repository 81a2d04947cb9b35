/* float_sum.h: whether atomic float additions to one cell give the same sum in every order.
 * It errs towards "no". A cell costs one map entry, from its first addition to the end of the run.
 */
#ifndef LANESMITH_EXEC_FLOAT_SUM_H
#define LANESMITH_EXEC_FLOAT_SUM_H
#include "core/exec/memory.h"

/* One element of an atomic addition whose operands and result are exactly known. */
typedef struct FloatAddition {
    FloatFormat format;
    uint64_t old, addend, sum;
    /* A compiler may add up a warp's addends first, so that even equal ones round differently. */
    bool may_be_combined;
} FloatAddition;

/* Notes an addition to the element at `offset` of a checked access. False if another order of the
 * threads' additions so far might have left another sum there. */
bool float_sum_add(Machine *machine, const Thread *thread, MemoryRef ref, size_t offset,
                   const FloatAddition *addition);

#endif
