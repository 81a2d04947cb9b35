#include "reducer/promote/ir_stack.h"

#include "reducer/promote/promote.h"

enum { MOST_ALLOCA_BYTES = 1024 };

static StackAddress address_of(const IrStack *stack, const Operand *pointer) {
    bool is_known = pointer->kind == OPERAND_VARIABLE && pointer->index < stack->variable_count;
    return is_known ? stack->addresses[pointer->index] : (StackAddress){0};
}

StackAddress ir_stack_address(const IrStack *stack, const Operand *pointer) {
    StackAddress address = address_of(stack, pointer);
    return address.alloca && !address.alloca->stays ? address : (StackAddress){0};
}

/* False unless every index is a constant. */
static bool add_indices(ArchFamily family, const Instr *gep, uint64_t *offset) {
    const Type *type = gep->types[0];
    for (uint32_t i = 1; i < ir_source_count(gep); i++) {
        const Operand *index = &ir_sources(gep)[i];
        if (index->kind != OPERAND_CONSTANT)
            return false;
        if (i > 1 && type->kind == TYPE_STRUCT) {
            *offset += ir_field_offset(family, type, (uint32_t)index->bits);
            type = type->fields[index->bits];
        } else {
            type = i > 1 ? type->element : type;
            *offset += (uint64_t)sign_extend128(index->bits, index->type->bits) *
                       ir_allocation_size(family, type);
        }
    }
    return true;
}

static StackAddress derived_address(const IrStack *stack, const Instr *instr) {
    bool is_gep = ir_op_of(instr)->action == IR_DO_ADDRESS;
    if (!is_gep && ir_op_of(instr) != ir_op("addrspacecast"))
        return (StackAddress){0};
    StackAddress address = address_of(stack, ir_sources(instr));
    bool is_constant =
        address.alloca && (!is_gep || add_indices(stack->family, instr, &address.offset));
    return is_constant ? address : (StackAddress){0};
}

static void add_alloca(Arena *arena, IrStack *stack, const Instr *instr, uint32_t chosen) {
    const Operand *count = ir_sources(instr);
    Alloca *alloca = ARENA_NEW(arena, Alloca);
    *alloca =
        (Alloca){instr->id, instr->types[0], ir_allocation_size(stack->family, instr->types[0])};
    alloca->stays = count->kind != OPERAND_CONSTANT || count->bits != 1 ||
                    alloca->size > MOST_ALLOCA_BYTES ||
                    (chosen != EVERY_SLOT && chosen != instr->id);
    LIST_PUSH(arena, &stack->allocas, alloca);
    stack->addresses[instr->operands->index].alloca = alloca;
}

/* How many bytes the instruction touches through that source; more than any alloca has if it does
 * something else with it. */
static uint64_t bytes_touched(ArchFamily family, const Instr *instr, const Operand *source) {
    const Operand *sources = ir_sources(instr);
    switch (ir_op_of(instr)->action) {
    case IR_DO_LOAD: return ir_store_size(family, ir_result_type(instr));
    case IR_DO_STORE:
        return source == &sources[1] ? ir_store_size(family, sources[0].type) : UINT64_MAX;
    case IR_DO_COPY:
    case IR_DO_FILL:
        return sources[2].kind == OPERAND_CONSTANT && (sources[1].kind == OPERAND_CONSTANT ||
                                                       sources[1].type->kind == TYPE_POINTER)
                   ? (uint64_t)sources[2].bits
                   : UINT64_MAX;
    case IR_DO_LIFETIME: return 0;
    default: return UINT64_MAX;
    }
}

static void find_escapes(const IrStack *stack, const GraphNode *node) {
    if (derived_address(stack, node->instr).alloca)
        return;
    LIST_EACH(source, &node->sources) {
        StackAddress address = address_of(stack, *source);
        if (address.alloca)
            address.alloca->stays |= address.offset > address.alloca->size ||
                                     bytes_touched(stack->family, node->instr, *source) >
                                         address.alloca->size - address.offset;
    }
}

IrStack ir_stack_analyse(Arena *arena, const Graph *graph, uint32_t chosen) {
    IrStack stack = {graph->module->arch.family,
                     .addresses = ARENA_ARRAY(arena, StackAddress, graph->carry),
                     .variable_count = graph->carry};
    const GraphNode *end = graph->nodes + graph->node_count;
    for (const GraphNode *node = graph->nodes; node < end; node++)
        if (ir_op_of(node->instr)->action == IR_DO_ALLOCA)
            add_alloca(arena, &stack, node->instr, chosen);
    /* A block may be laid out before the one that defines its pointers. */
    for (bool changed = stack.allocas.count > 0; changed;) {
        changed = false;
        for (const GraphNode *node = graph->nodes; node < end; node++) {
            StackAddress address = derived_address(&stack, node->instr);
            if (!address.alloca || address_of(&stack, node->instr->operands).alloca)
                continue;
            stack.addresses[node->instr->operands->index] = address;
            changed = true;
        }
    }
    for (const GraphNode *node = graph->nodes; stack.allocas.count && node < end; node++)
        find_escapes(&stack, node);
    return stack;
}
