/* floats.h: float operands and results, and the removal of their unspecified bits. */
#ifndef LANESMITH_GENERATOR_PTX_FLOATS_H
#define LANESMITH_GENERATOR_PTX_FLOATS_H
#include "generator/ptx/emit.h"

static inline bool is_float(const Type *type) {
    return type_scalar(type)->kind == TYPE_FLOAT;
}

/* The bits of a value, with fixed bits in place of each NaN. */
Operand float_exact_bits(Generator *gen, Operand value);
/* A register or constant for one float source of `form`. */
Operand float_source(Generator *gen, const Instr *form, const PtxOperand *spec);
/* The same from a register of that source's type, which may hold "some NaN". */
Operand float_adapt(Generator *gen, const Instr *form, const PtxOperand *spec, Operand value);
/* The same with `number` in each element. */
Operand float_constant(Generator *gen, const PtxOperand *spec, double number);
/* Puts a result of `form` into the pool. */
void float_result(Generator *gen, const Instr *form, const PtxOperand *spec, Operand result);

#endif
