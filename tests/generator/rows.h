/* rows.h: which rows of the PTX table some kernels use. */
#ifndef LANESMITH_TESTS_GENERATOR_ROWS_H
#define LANESMITH_TESTS_GENERATOR_ROWS_H
#include "core/base/map.h"
#include "core/ptx/table.h"

/* Zeroed, it is empty. It lives in test_arena. */
typedef struct RowSet {
    Map by_address;
} RowSet;

void row_set_add_module(RowSet *set, const Module *module);
/* Lists the architecture's rows that can give an exact value but are not in the set, and fails
 * if there are any. */
void assert_exact_rows_covered(const RowSet *set, const Arch *arch);

#endif
