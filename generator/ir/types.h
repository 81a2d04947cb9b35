/* types.h: types and constants, drawn as the kernel's mix of features allows. */
#ifndef LANESMITH_GENERATOR_IR_TYPES_H
#define LANESMITH_GENERATOR_IR_TYPES_H
#include "generator/ir/emit.h"

enum { IR_WIDEST_INTEGER = 128, IR_WIDEST_VECTOR = 256, IR_MOST_LANES = 32 };

const Type *ir_draw_integer_type(Generator *gen);
/* One of the mix's formats, and single precision if it has none. */
const Type *ir_draw_float_type(Generator *gen);
/* A float of the mix that is as wide as `integer`, if one turns up; else `integer`. */
const Type *ir_draw_type_like(Generator *gen, const Type *integer);
const Type *ir_draw_vector_type(Generator *gen, const Type *element);
/* A type in `set` for a step of that feature: of its format if it has one, and a vector for
 * FEATURE_PACKED. NULL if none turned up. */
const Type *ir_draw_type(Generator *gen, Feature feature, IrTypeSet set);
/* A number or vector of exactly that many bits. */
const Type *ir_draw_type_of_size(Generator *gen, uint32_t bits);

Uint128 ir_draw_bits(Generator *gen, const Type *element);
Operand ir_draw_constant(Generator *gen, const Type *type);

#endif
