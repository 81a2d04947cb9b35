/* pool.h: the shared code's side of the pool: steps, scopes, and folding into the output.
 * The pool is a stack. A scope drops what it added, so all that remains dominates. */
#ifndef LANESMITH_GENERATOR_POOL_H
#define LANESMITH_GENERATOR_POOL_H
#include "generator/context.h"

/* An empty pool for the current function, whose entry block gets the checksums. */
void pool_begin_function(Generator *gen);
/* One that can take the place of Generator.pool later. */
Pool *pool_copy(Generator *gen);

/* Begins a step, which takes only uniform values as often as the style says. */
void step_begin(Generator *gen);
void step_begin_uniform(Generator *gen);
/* Begins a step whose results vary whatever it takes. */
void step_begin_varying(Generator *gen);
bool step_wants_uniform(const Generator *gen);
bool step_takes_input(const Generator *gen);
/* Whether it has taken nothing that varies. */
bool step_is_uniform(const Generator *gen);

/* Adds a value that is folded in whether or not something takes it. */
void pool_add_folded(Generator *gen, Operand value);

uint32_t scope_open(const Generator *gen);
/* Folds those of the scope's values that must reach the output, and drops them all. */
void scope_close(Generator *gen, uint32_t scope);
/* Folds in all but the newest few, so that not every value lives to the end of its scope. */
void scope_fold_older(Generator *gen, uint32_t scope);

/* Mixes an exact value into the function's checksums. */
void checksum_add(Generator *gen, Operand value);
/* All that was folded in so far, in 32 or 64 bits. */
Operand checksum_read(Generator *gen, uint32_t bits);

#endif
