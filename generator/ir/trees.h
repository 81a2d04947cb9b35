/* trees.h: small random trees of instructions, grown from the idioms.
 * A rewrite goes wrong at the edges of what it matches, so a tree is seldom the plain idiom:
 * parts of it share operands or have other uses, and operators and constants are a little off. */
#ifndef LANESMITH_GENERATOR_IR_TREES_H
#define LANESMITH_GENERATOR_IR_TREES_H
#include "generator/ir/catalogue.h"

/* An idiom of that feature, over values from the pool; OPERAND_NONE if none fitted. The types
 * are those of `typed_as`. */
Operand ir_compute_tree(Generator *gen, Feature feature, Feature typed_as);

#endif
