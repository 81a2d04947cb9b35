/* emit.h: the IR dialect's state, and how its parts append instructions.
 * What is made through here has its known bits recorded, and carries the promises that they prove.
 * No value that these parts pass around is poison, or unspecified beyond the bits of a NaN. */
#ifndef LANESMITH_GENERATOR_IR_EMIT_H
#define LANESMITH_GENERATOR_IR_EMIT_H
#include "core/ir/builder.h"
#include "core/ir/cxx/cxx.h"
#include "core/ir/known_bits.h"
#include "core/ir/nvvm_ir.h"
#include "generator/context.h"

typedef struct IrSlots IrSlots;

typedef struct IrState {
    IrBuilder builder;
    LIST(KnownBits) known;   /* by variable of the current function */
    IrSlots *slots;          /* likewise */
    const Type *latest_type; /* of the last step's result; steps tend to keep to it */
    IrFlags fast_math;       /* of a formula's last operation */
} IrState;

static inline IrState *ir_state(const Generator *gen) {
    return gen->state;
}
static inline ArchFamily ir_target(const Generator *gen) {
    return gen->module->arch.family;
}
/* Whether it can be printed, for that first source and result. NULL stands for any type. */
static inline bool ir_has_spelling(const Generator *gen, const IrOp *op, const Type *source,
                                   const Type *result) {
    return !gen->for_source || cxx_has_row(&gen->module->arch, op, source, result);
}
static inline bool ir_has_row(const Generator *gen, const IrOp *op) {
    return ir_op_available(op, &gen->module->arch, gen->compiler_major) &&
           (!gen->for_nvvm || nvvm_supports_row(op, NULL, NULL)) &&
           ir_has_spelling(gen, op, NULL, NULL);
}
static inline const IrOp *ir_row_or(const Generator *gen, const char *name, const char *fallback) {
    return ir_op(ir_has_row(gen, ir_op(name)) ? name : fallback);
}
/* Whether the row is a minimum or maximum that the target lacks. ir_make then selects instead. */
bool ir_has_select_for(const Generator *gen, const IrOp *op);
static inline bool ir_is_float(const Type *type) {
    return type_scalar(type)->kind == TYPE_FLOAT;
}
static inline uint32_t ir_element_bits(const Type *type) {
    return type_scalar(type)->bits;
}
/* `element`, as many times as `shape` has elements. */
static inline const Type *ir_shaped(const Type *element, const Type *shape) {
    return shape->kind == TYPE_VECTOR ? type_vector(element, shape->count) : element;
}
static inline Operand ir_number(const Generator *gen, const Type *type, Uint128 bits) {
    return ir_splat(gen->arena, type, bits);
}
static inline Operand ir_real(const Generator *gen, const Type *type, double value) {
    return ir_number(gen, type, float_from_double(type_scalar(type)->format, value));
}

/* The builder, at the end of the current block. The first counts an instruction. */
IrBuilder *ir_next(Generator *gen);
IrBuilder *ir_here(const Generator *gen);
/* Whether the compiler reads samesign, and fast-math flags on a cast. */
bool ir_has_cast_flags(const Generator *gen);
/* Whether to state something that is true, this time. */
bool ir_wants_promise(Generator *gen);

KnownBits ir_known_bits(const Generator *gen, Operand value);
/* For the caller to add what it knows of a variable. */
KnownBits *ir_known_bits_edit(Generator *gen, Operand variable);
/* Records the known bits of `result`, which the last instruction gave, and returns it. */
Operand ir_deduce(Generator *gen, Operand result);

Operand ir_make(Generator *gen, const char *name, const Operand *sources, uint32_t count);
/* Evaluates its sources in no fixed order: at most one of them may draw or emit. */
#define IR_MAKE(gen, name, ...)                                                                    \
    ir_make((gen), (name), (const Operand[]){__VA_ARGS__},                                         \
            sizeof((const Operand[]){__VA_ARGS__}) / sizeof(Operand))
/* With a number in each element of the second source. */
Operand ir_make_with(Generator *gen, const char *name, Operand value, Uint128 number);
Operand ir_make_cast(Generator *gen, const char *name, Operand value, const Type *to);
/* Lanes of `a`, then of `b`, by index. */
Operand ir_make_shuffle(Generator *gen, Operand a, Operand b, const int32_t *mask, uint32_t count);

#endif
