/* builder.h: append IR instructions to a block.
 * Nothing is folded or checked: the caller keeps to LLVM's typing rules. Each
 * function returns the new instruction's result, or OPERAND_NONE if it has none.
 * Integer types are type_bits(N). Blocks come from function_add_block, and
 * constants from operand_constant. */
#ifndef LANESMITH_IR_BUILDER_H
#define LANESMITH_IR_BUILDER_H
#include "core/ir/layout.h"
#include "core/ir/table.h"

/* Where instructions go; set `block` to move on. */
typedef struct IrBuilder {
    Module *module;
    uint32_t function, block;
} IrBuilder;

Function *ir_function(const IrBuilder *builder);
Operand ir_add_param(IrBuilder *builder, const Type *type, const char *name);
/* Adds an internal global and returns its address. A shared one takes ir_poison(). */
Operand ir_add_global(Module *module, const char *name, Space space, Operand initialiser,
                      uint32_t align, IrFlags flags);

Operand ir_integer(uint32_t width, Uint128 bits);
/* A number, or a vector with it in every element. */
Operand ir_splat(Arena *arena, const Type *type, Uint128 bits);
/* A vector or array of numbers. */
Operand ir_elements(Arena *arena, const Type *type, const Uint128 *bits);
Operand ir_zero(const Type *type);
Operand ir_poison(const Type *type);

/* Any row, with its result type given. */
Operand ir_emit(IrBuilder *builder, const IrOp *op, IrFlags flags, const Type *result,
                const Operand *sources, uint32_t count);
/* A row whose result type follows from its sources. */
Operand ir_apply(IrBuilder *builder, const IrOp *op, IrFlags flags, const Operand *sources,
                 uint32_t count);
/* IR_APPLY(builder, "llvm.fshl", 0, a, b, c) */
#define IR_APPLY(builder, name, flags, ...)                                                        \
    ir_apply((builder), ir_op(name), (flags), (const Operand[]){__VA_ARGS__},                      \
             sizeof((const Operand[]){__VA_ARGS__}) / sizeof(Operand))
/* A cast, or any row of one source. */
Operand ir_cast(IrBuilder *builder, const char *name, IrFlags flags, Operand value, const Type *to);

/* The instruction that was appended last, until the next one is. */
Instr *ir_last(const IrBuilder *builder);
/* Promises that the last load, call or intrinsic gives a value from `low` up to, but
 * without, `high`. The range may wrap. */
void ir_promise_range(IrBuilder *builder, Uint128 low, Uint128 high);
/* Makes the last load or store atomic. */
void ir_make_atomic(IrBuilder *builder, Ordering ordering, Scope scope);

/* A negative index gives a poison element. */
Operand ir_shuffle(IrBuilder *builder, Operand a, Operand b, const int32_t *mask, uint32_t count);
Operand ir_extract_value(IrBuilder *builder, Operand aggregate, uint32_t index);
Operand ir_insert_value(IrBuilder *builder, Operand aggregate, Operand value, uint32_t index);

/* Goes after the allocas that start the entry block, wherever the builder is. */
Operand ir_alloca(IrBuilder *builder, const Type *type, uint32_t align);
Operand ir_gep(IrBuilder *builder, IrFlags flags, const Type *element, Operand pointer,
               const Operand *indices, uint32_t count);
Operand ir_load(IrBuilder *builder, IrFlags flags, const Type *type, Operand pointer,
                uint32_t align);
void ir_store(IrBuilder *builder, IrFlags flags, Operand value, Operand pointer, uint32_t align);
/* `op` is an "atomicrmw ..." row. These two are naturally aligned. */
Operand ir_atomic_update(IrBuilder *builder, const IrOp *op, IrFlags flags, Operand pointer,
                         Operand value, Ordering ordering, Scope scope);
/* Gives {old value, i1}. */
Operand ir_compare_swap(IrBuilder *builder, IrFlags flags, Operand pointer, Operand expected,
                        Operand value, Ordering success, Ordering failure, Scope scope);
void ir_fence(IrBuilder *builder, Ordering ordering, Scope scope);

Operand ir_call(IrBuilder *builder, uint32_t function, const Operand *arguments, uint32_t count);
void ir_jump(IrBuilder *builder, uint32_t target);
void ir_branch(IrBuilder *builder, Operand condition, uint32_t if_true, uint32_t if_false);
void ir_switch(IrBuilder *builder, Operand value, uint32_t otherwise, const Uint128 *cases,
               const uint32_t *targets, uint32_t count);
/* `value` is NULL in a void function. */
void ir_return(IrBuilder *builder, const Operand *value);

#endif
