/* catalogue.h: single instructions, drawn from the IR table.
 * A row says which feature draws it and how often, by its family, subfamily, types and frequency.
 * So a new row is generated as soon as it is in the table. */
#ifndef LANESMITH_GENERATOR_IR_CATALOGUE_H
#define LANESMITH_GENERATOR_IR_CATALOGUE_H
#include "generator/ir/guards.h"

/* As Dialect.features_with. */
FeatureSet ir_features_with(const Arch *arch, const char *name);
/* One that this target and compiler have; NULL if the feature has none. */
const IrOp *ir_draw_row(Generator *gen, Feature feature);
/* Like ir_op_signature, but also false for types at which the row is not generated. */
bool ir_row_signature(const Generator *gen, const IrOp *op, const Type *t, const Type *u,
                      IrSignature *signature);
/* A row of that feature, applied to values from the pool; OPERAND_NONE if none fitted. The
 * types are those of `typed_as`. */
Operand ir_compute_row(Generator *gen, Feature feature, Feature typed_as);

#endif
