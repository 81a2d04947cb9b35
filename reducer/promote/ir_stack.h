/* ir_stack.h: which of a function's pointers lead into which alloca. */
#ifndef LANESMITH_REDUCER_PROMOTE_IR_STACK_H
#define LANESMITH_REDUCER_PROMOTE_IR_STACK_H
#include "core/ir/builder.h"
#include "core/program/graph.h"

typedef struct Alloca {
    uint32_t id;
    const Type *type;
    uint64_t size;
    bool stays; /* in memory: its address escapes or is computed, or it was not chosen */
} Alloca;

typedef struct StackAddress {
    Alloca *alloca; /* NULL for any other value */
    uint64_t offset;
} StackAddress;

typedef struct IrStack {
    ArchFamily family;
    LIST(Alloca *) allocas;
    StackAddress *addresses; /* by variable */
    uint32_t variable_count;
} IrStack;

/* All allocas stay but `chosen`, unless that is EVERY_SLOT. */
IrStack ir_stack_analyse(Arena *arena, const Graph *graph, uint32_t chosen);
/* Its alloca is NULL unless the operand points into one that does not stay. */
StackAddress ir_stack_address(const IrStack *stack, const Operand *pointer);
/* Turns each copy, fill and aggregate access of an alloca that does not stay into loads and stores
 * of its fields. The stack must then be analysed again. */
void ir_stack_split_accesses(const IrStack *stack, Module *module, uint32_t function);

#endif
