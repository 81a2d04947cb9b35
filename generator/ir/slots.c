#include "generator/ir/slots.h"

typedef struct Slot {
    const Type *type;
    LIST(Operand) latest; /* by block; OPERAND_NONE where it has not been touched */
} Slot;

typedef struct Merge {
    Operand phi;
    uint32_t slot, block;
    Operand *incoming; /* one for each edge into the block */
} Merge;

struct IrSlots {
    LIST(Slot) slots;
    LIST(Merge) merges;
    IndexList *predecessors; /* by block, once for each edge */
    Operand *replacements;   /* by variable; OPERAND_NONE to keep it */
};

void ir_slots_begin(Generator *gen) {
    ir_state(gen)->slots = ARENA_NEW(gen->scratch, IrSlots);
}

uint32_t ir_slot_add(Generator *gen, const Type *type) {
    IrSlots *slots = ir_state(gen)->slots;
    LIST_PUSH(gen->scratch, &slots->slots, (Slot){type});
    return slots->slots.count - 1;
}

static Operand *latest_in(Generator *gen, uint32_t index, uint32_t block) {
    Slot *slot = &ir_state(gen)->slots->slots.items[index];
    while (slot->latest.count <= block)
        LIST_PUSH(gen->scratch, &slot->latest, (Operand){0});
    return &slot->latest.items[block];
}

static Operand read_in(Generator *gen, uint32_t slot, uint32_t block) {
    IrSlots *slots = ir_state(gen)->slots;
    Operand *latest = latest_in(gen, slot, block);
    if (latest->kind == OPERAND_NONE) {
        const Type *type = slots->slots.items[slot].type;
        uint32_t variable = function_add_variable(gen->module, current_function(gen), type, NULL);
        *latest = operand_variable(variable, type);
        LIST_PUSH(gen->scratch, &slots->merges, (Merge){*latest, slot, block});
    }
    return *latest;
}

Operand ir_slot_read(Generator *gen, uint32_t slot) {
    /* It may become a phi. */
    gen->emitted += latest_in(gen, slot, gen->block)->kind == OPERAND_NONE;
    return read_in(gen, slot, gen->block);
}

void ir_slot_write(Generator *gen, uint32_t slot, Operand value) {
    *latest_in(gen, slot, gen->block) = value;
}

static void find_predecessors(Generator *gen, IrSlots *slots) {
    const Function *function = current_function(gen);
    slots->predecessors = ARENA_ARRAY(gen->scratch, IndexList, function->blocks.count);
    for (uint32_t from = 0; from < function->blocks.count; from++) {
        const Block *block = &function->blocks.items[from];
        const Instr *last = &block->instrs.items[block->instrs.count - 1];
        for (uint32_t i = 0; i < last->operand_count; i++)
            if (last->operands[i].kind == OPERAND_BLOCK)
                LIST_PUSH(gen->scratch, &slots->predecessors[last->operands[i].index], from);
    }
}

/* Each read may add a merge, which then gets its own turn. */
static void read_incoming(Generator *gen, IrSlots *slots) {
    for (uint32_t i = 0; i < slots->merges.count; i++) {
        Merge merge = slots->merges.items[i];
        const IndexList *edges = &slots->predecessors[merge.block];
        Operand *incoming = ARENA_ARRAY(gen->scratch, Operand, edges->count);
        for (uint32_t edge = 0; edge < edges->count; edge++)
            incoming[edge] = read_in(gen, merge.slot, edges->items[edge]);
        slots->merges.items[i].incoming = incoming;
    }
}

static bool is_replaced(const IrSlots *slots, Operand value) {
    return value.kind == OPERAND_VARIABLE && slots->replacements[value.index].kind != OPERAND_NONE;
}

static Operand resolve(const IrSlots *slots, Operand value) {
    while (is_replaced(slots, value))
        value = slots->replacements[value.index];
    return value;
}

static bool are_same(Operand a, Operand b) {
    return a.kind == b.kind && a.index == b.index && a.bits == b.bits;
}

static bool replace_if_trivial(IrSlots *slots, const Merge *merge) {
    Operand only = {0};
    if (is_replaced(slots, merge->phi))
        return false;
    for (uint32_t edge = 0; edge < slots->predecessors[merge->block].count; edge++) {
        Operand value = resolve(slots, merge->incoming[edge]);
        if (are_same(value, merge->phi))
            continue;
        if (only.kind != OPERAND_NONE && !are_same(value, only))
            return false;
        only = value;
    }
    slots->replacements[merge->phi.index] = only;
    return only.kind != OPERAND_NONE;
}

static void insert_phi(Generator *gen, IrSlots *slots, const Merge *merge) {
    const IndexList *edges = &slots->predecessors[merge->block];
    Operand *operands = ARENA_ARRAY(gen->scratch, Operand, 2 * edges->count + 1), *next = operands;
    *next++ = merge->phi;
    for (uint32_t edge = 0; edge < edges->count; edge++) {
        *next++ = merge->incoming[edge];
        *next++ = operand_block(edges->items[edge]);
    }
    Instr phi = instr_create(gen->arena, &ir_op("phi")->opcode, operands, 2 * edges->count + 1, 1);
    phi.choices[IR_CHOICE_SCOPE] = SCOPE_SYSTEM;
    LIST_INSERT(gen->arena, &current_function(gen)->blocks.items[merge->block].instrs, 0, phi);
}

/* Numbers the values in the order of their definitions, and applies the replacements. */
static void renumber(Generator *gen, const IrSlots *slots) {
    Function *function = current_function(gen);
    uint32_t *numbers = ARENA_ARRAY(gen->scratch, uint32_t, function->variables.count);
    function->variables.count = 0;
    LIST_EACH(param, &function->params)
        numbers[param->value.index] = function->variables.count++;
    LIST_EACH(block, &function->blocks)
        LIST_EACH(instr, &block->instrs)
            if (instr->result_count)
                numbers[instr->operands->index] =
                    function_add_variable(gen->module, function, instr->operands->type, NULL);
    LIST_EACH(block, &function->blocks)
        LIST_EACH(instr, &block->instrs)
            for (Operand *operand = instr->operands;
                 operand < instr->operands + instr->operand_count; operand++) {
                if (is_replaced(slots, *operand))
                    *operand = resolve(slots, *operand);
                if (operand->kind == OPERAND_VARIABLE)
                    operand->index = numbers[operand->index];
            }
}

void ir_slots_finish(Generator *gen) {
    IrSlots *slots = ir_state(gen)->slots;
    Function *function = current_function(gen);
    find_predecessors(gen, slots);
    read_incoming(gen, slots);
    slots->replacements = ARENA_ARRAY(gen->scratch, Operand, function->variables.count);
    for (bool changed = true; changed;) {
        changed = false;
        LIST_EACH(merge, &slots->merges)
            changed |= replace_if_trivial(slots, merge);
    }
    LIST_EACH(merge, &slots->merges)
        if (!is_replaced(slots, merge->phi))
            insert_phi(gen, slots, merge);
    renumber(gen, slots);
}
