/* values.h: from one type to another, and into and out of the pool. */
#ifndef LANESMITH_GENERATOR_IR_VALUES_H
#define LANESMITH_GENERATOR_IR_VALUES_H
#include "generator/ir/types.h"

/* The same value, but with specified bits in place of each NaN that a calculation made. */
Operand ir_specify_nans(Generator *gen, Operand value);
/* The same bits in a type of the same size. */
Operand ir_reinterpret(Generator *gen, Operand value, const Type *to);
/* The nearest number, element by element, or an integer's low bits. The shapes are the same. */
Operand ir_convert(Generator *gen, Operand value, const Type *to, bool is_signed);
/* Something of any number or vector type that depends on `value`. */
Operand ir_coerce(Generator *gen, Operand value, const Type *to);
/* A random element. */
Operand ir_pick_lane(Generator *gen, Operand vector);
/* `count` elements of two vectors of one type, in a random or a regular order. */
Operand ir_pick_lanes(Generator *gen, Operand a, Operand b, uint32_t count);
/* Small whole numbers, from -8 to 7, as floats. */
Operand ir_take_whole(Generator *gen, const Type *type);

/* A variable of a number or vector type, made from others if the pool has none. */
Operand ir_take(Generator *gen, const Type *type);
/* The same, or as often as the style says, a constant. */
Operand ir_take_operand(Generator *gen, const Type *type);
/* Adds a step's result to the pool; an aggregate, field by field. */
void ir_add_result(Generator *gen, Operand value);

/* As in Dialect. For an integer it is always the same function, as sums of hashes need. */
Operand ir_digest(Generator *gen, Operand value);

#endif
