/* guards.h: any row that only computes, applied so that its result is specified.
 * Sources are moved into the row's domain, unless their facts show that they lie there. A
 * partial row without an entry here gets small positive whole numbers. */
#ifndef LANESMITH_GENERATOR_IR_GUARDS_H
#define LANESMITH_GENERATOR_IR_GUARDS_H
#include "generator/ir/values.h"

/* The first `count` sources are given, in any type; the others are drawn. */
Operand ir_apply_guarded(Generator *gen, const IrOp *op, const IrSignature *signature,
                         const Operand *given, uint32_t count);

#endif
