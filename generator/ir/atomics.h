/* atomics.h: atomic accesses, with the orderings and scopes that each backend takes. */
#ifndef LANESMITH_GENERATOR_IR_ATOMICS_H
#define LANESMITH_GENERATOR_IR_ATOMICS_H
#include "generator/ir/emit.h"

/* These three are as in Dialect. */
bool ir_has_atomic(const Generator *gen, AtomicOp op, const Type *type, Space space);
Operand ir_atomic(Generator *gen, const AtomicAccess *atomic);
Operand ir_whole_float(Generator *gen, const Type *type, Operand whole);

/* Now and then, makes the load or store that was emitted last atomic. Its value then comes from
 * ordinary code, whose rewrites may split or widen the access. */
void ir_maybe_make_atomic(Generator *gen, const AccessSite *ref, const Type *type, bool is_store);
/* Now and then on x86, makes an atomic store the only use of a step's result. */
bool ir_maybe_store_atomically(Generator *gen, Operand value);

#endif
