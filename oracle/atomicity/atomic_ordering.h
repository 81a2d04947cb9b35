/* atomic_ordering.h: finds an ordering, a scope or a fence that was lost on the way to PTX.
 * A compiled access must give what all the source's accesses that could have become it ask
 * for. Any fence of enough scope that its thread runs before or after it may help. */
#ifndef LANESMITH_ORACLE_ATOMICITY_ATOMIC_ORDERING_H
#define LANESMITH_ORACLE_ATOMICITY_ATOMIC_ORDERING_H
#include "oracle/atomicity/atomic_cells.h"

/* Describes the first loss, or returns NULL. `feeds_cas` marks each load in `actual` whose value
 * only feeds a compare-and-swap. */
const char *atomic_ordering_loss(Arena *arena, const AtomicCells *cells, const AccessLog *expected,
                                 const AccessLog *actual, const bool *feeds_cas);

#endif
