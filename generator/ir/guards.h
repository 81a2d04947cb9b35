/* guards.h: any row that only computes, applied so that its result is specified.
 * A guard is a few instructions that move a source into the domain where that is so.
 * It is left out where the source's known bits make it needless. A partial row that lists no
 * domains gets small positive whole numbers. */
#ifndef LANESMITH_GENERATOR_IR_GUARDS_H
#define LANESMITH_GENERATOR_IR_GUARDS_H
#include "generator/ir/values.h"

/* The first `count` sources are given, in any type; the others are drawn. */
Operand ir_apply_guarded(Generator *gen, const IrOp *op, const IrSignature *signature,
                         const Operand *given, uint32_t count);

#endif
