#include "core/program/edit.h"

#include <assert.h>

void operand_add_leaves(Arena *arena, Operand *operand, OperandRefs *leaves) {
    if (operand->kind == OPERAND_LIST || operand->kind == OPERAND_ADDRESS) {
        for (uint32_t i = 0; i < operand->count; i++)
            operand_add_leaves(arena, &operand->items[i], leaves);
    } else if (operand->kind != OPERAND_NONE) {
        LIST_PUSH(arena, leaves, operand);
    }
}

OperandRefs instr_results(Arena *arena, Instr *instr) {
    OperandRefs results = {0};
    for (uint32_t i = 0; i < instr->result_count; i++)
        if (instr->operands[i].kind != OPERAND_ADDRESS)
            operand_add_leaves(arena, &instr->operands[i], &results);
    for (uint32_t i = results.count; i-- > 0;)
        if (results.items[i]->kind != OPERAND_VARIABLE)
            LIST_REMOVE(&results, i);
    return results;
}

OperandRefs instr_sources(Arena *arena, Instr *instr) {
    OperandRefs sources = {0};
    for (uint32_t i = 0; i < instr->operand_count; i++)
        if (i >= instr->result_count || instr->operands[i].kind == OPERAND_ADDRESS)
            operand_add_leaves(arena, &instr->operands[i], &sources);
    operand_add_leaves(arena, &instr->guard, &sources);
    return sources;
}

OperandRefs function_leaves(Arena *arena, Function *function) {
    OperandRefs leaves = {0};
    LIST_EACH(param, &function->params) {
        operand_add_leaves(arena, &param->value, &leaves);
    }
    LIST_EACH(result, &function->results) {
        operand_add_leaves(arena, &result->value, &leaves);
    }
    LIST_EACH(block, &function->blocks) {
        LIST_EACH(instr, &block->instrs) {
            for (uint32_t i = 0; i < instr->operand_count; i++)
                operand_add_leaves(arena, &instr->operands[i], &leaves);
            operand_add_leaves(arena, &instr->guard, &leaves);
        }
    }
    return leaves;
}

Instr *block_terminator(const Module *module, const Block *block) {
    Instr *last = block->instrs.count ? &block->instrs.items[block->instrs.count - 1] : NULL;
    return last && (module->language->effects(last) & (EFFECT_BRANCHES | EFFECT_LEAVES)) ? last
                                                                                         : NULL;
}

bool block_falls_through(const Module *module, const Block *block) {
    const Instr *terminator = block_terminator(module, block);
    return !module_editor(module)->single_assignment &&
           (!terminator || instr_is_guarded(terminator));
}

IndexList block_successors(Arena *arena, const Module *module, const Function *function,
                           uint32_t block) {
    IndexList successors = {0};
    Instr *terminator = block_terminator(module, &function->blocks.items[block]);
    OperandRefs sources = terminator ? instr_sources(arena, terminator) : (OperandRefs){0};
    LIST_EACH(source, &sources) {
        if ((*source)->kind == OPERAND_BLOCK)
            LIST_PUSH(arena, &successors, (*source)->index);
    }
    if (block_falls_through(module, &function->blocks.items[block]) &&
        block + 1 < function->blocks.count)
        LIST_PUSH(arena, &successors, block + 1);
    return successors;
}

void function_insert_blocks(Module *module, Function *function, uint32_t at, uint32_t count) {
    Arena scratch = {0};
    OperandRefs leaves = function_leaves(&scratch, function);
    LIST_EACH(leaf, &leaves) {
        if ((*leaf)->kind == OPERAND_BLOCK && (*leaf)->index >= at)
            (*leaf)->index += count;
    }
    for (uint32_t i = 0; i < count; i++)
        LIST_INSERT(module->arena, &function->blocks, at, (Block){0});
    arena_free(&scratch);
}

void block_rename_predecessor(const Module *module, Block *successor, uint32_t from, uint32_t to) {
    LIST_EACH(instr, &successor->instrs) {
        if (!(module->language->effects(instr) & EFFECT_PHI))
            break;
        for (Operand *edge = instr->operands; edge < instr->operands + instr->operand_count; edge++)
            if (edge->kind == OPERAND_BLOCK && edge->index == from)
                edge->index = to;
    }
}

bool cursor_find(Module *module, uint32_t id, Cursor *at) {
    assert(id != 0);
    *at = (Cursor){.module = module};
    for (; at->function < module->functions.count; at->function++)
        for (at->block = 0; at->block < cursor_function(at)->blocks.count; at->block++)
            for (at->index = 0; at->index < cursor_block(at)->instrs.count; at->index++)
                if (cursor_instr(at)->id == id)
                    return true;
    return false;
}

Cursor cursor_after(const Cursor *at) {
    Cursor after = *at;
    do
        after.index++;
    while (after.index < cursor_block(at)->instrs.count &&
           (at->module->language->effects(cursor_instr(&after)) & EFFECT_PHI));
    return after;
}

void cursor_insert(Cursor *at, Instr instr) {
    assert(at->index <= cursor_block(at)->instrs.count);
    instr.line = 0;
    instr.id = at->id;
    instr.is_io = at->is_io;
    LIST_INSERT(at->module->arena, &cursor_block(at)->instrs, at->index, instr);
    at->index++;
}

void cursor_remove(const Cursor *at) {
    LIST_REMOVE(&cursor_block(at)->instrs, at->index);
}

Operand cursor_new_variable(const Cursor *at, const Type *type) {
    return operand_variable(function_add_variable(at->module, cursor_function(at), type, NULL),
                            type);
}

static bool is_variable(const Operand *operand, uint32_t variable) {
    return operand->kind == OPERAND_VARIABLE && operand->index == variable;
}

static uint32_t count_writes(Arena *scratch, Function *function, uint32_t variable) {
    uint32_t writes = 0;
    LIST_EACH(param, &function->params) {
        writes += is_variable(&param->value, variable);
    }
    LIST_EACH(block, &function->blocks) {
        LIST_EACH(instr, &block->instrs) {
            OperandRefs results = instr_results(scratch, instr);
            LIST_EACH(result, &results) {
                writes += is_variable(*result, variable);
            }
        }
    }
    return writes;
}

static void replace_register_reads(const Cursor *at, Arena *scratch, Instr *instr,
                                   uint32_t variable, Operand value) {
    const Editor *editor = module_editor(at->module);
    if (value.kind == OPERAND_CONSTANT) {
        for (uint32_t i = instr->result_count; i < instr->operand_count; i++) {
            Operand *source = &instr->operands[i];
            if (!is_variable(source, variable) || source->negated || source->selector ||
                !editor->takes_constant(instr, i))
                continue;
            *source = value;
            editor->retype(instr, &at->module->arch);
        }
        return;
    }
    OperandRefs sources = instr_sources(scratch, instr);
    LIST_EACH(source, &sources) {
        if (is_variable(*source, variable))
            (*source)->index = value.index;
    }
}

/* Where it is the variable's only write, readers take the value itself, and the copy dies. */
static void assign_register(Cursor *at, Arena *scratch, Operand variable, Operand value) {
    Function *function = cursor_function(at);
    bool is_plain = value.kind == OPERAND_CONSTANT ||
                    (value.kind == OPERAND_VARIABLE && !value.negated &&
                     function->variables.items[value.index].type->kind == TYPE_BITS);
    if (is_plain && count_writes(scratch, function, variable.index) == 0) {
        LIST_EACH(block, &function->blocks) {
            LIST_EACH(instr, &block->instrs) {
                replace_register_reads(at, scratch, instr, variable.index, value);
            }
        }
    }
    module_editor(at->module)->copy(at, variable, value);
}

void edit_assign(Cursor *at, Operand variable, Operand value) {
    Arena scratch = {0};
    if (module_editor(at->module)->single_assignment) {
        OperandRefs leaves = function_leaves(&scratch, cursor_function(at));
        LIST_EACH(leaf, &leaves) {
            if (!is_variable(*leaf, variable.index))
                continue;
            uint16_t attributes = (*leaf)->selector;
            **leaf = operand_copy(at->module->arena, &value);
            (*leaf)->selector = attributes;
        }
    } else {
        assign_register(at, &scratch, variable, value);
    }
    arena_free(&scratch);
}

void edit_pin_branch(Module *module, Function *function, uint32_t block, uint32_t target) {
    Instr jump = module_editor(module)->jump(module->arena, target);
    Instr *terminator = block_terminator(module, &function->blocks.items[block]);
    if (terminator) {
        jump.line = terminator->line;
        jump.id = terminator->id;
        *terminator = jump;
    } else {
        LIST_PUSH(module->arena, &function->blocks.items[block].instrs, jump);
    }
}

Operand operand_number(Arena *arena, const Type *type, const Uint128 *elements) {
    if (type->kind != TYPE_VECTOR)
        return operand_constant(type, elements[0]);
    Operand list = {.kind = OPERAND_LIST, .type = type, .count = type->count};
    list.items = ARENA_ARRAY(arena, Operand, type->count);
    for (uint32_t i = 0; i < type->count; i++)
        list.items[i] = operand_constant(type->element, elements[i]);
    return list;
}
