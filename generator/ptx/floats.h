/* floats.h: float operands and results, and the removal of what PTX leaves open in them. */
#ifndef LANESMITH_GENERATOR_PTX_FLOATS_H
#define LANESMITH_GENERATOR_PTX_FLOATS_H
#include "generator/ptx/emit.h"

static inline bool is_float(const Type *type) {
    return type_scalar(type)->kind == TYPE_FLOAT;
}

/* The bits of a value, with one fixed pattern in place of each NaN. */
Operand float_exact_bits(Generator *gen, Operand value);
/* A register or constant for one float source of `form`. */
Operand float_source(Generator *gen, const Instr *form, const PtxOperand *spec);
/* Puts a result of `form` into the pool. */
void float_result(Generator *gen, const Instr *form, const PtxOperand *spec, Operand result);

#endif
