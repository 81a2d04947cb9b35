/* Deep copies of the parts that program.h declares. */
#include "core/program/program.h"

/* Gives a list its own array, with the same items. */
#define DETACH(arena, list)                                                                        \
    ((list)->capacity = (list)->count,                                                             \
     (list)->items =                                                                               \
         arena_copy((arena), (const void *)(list)->items, (list)->count * LIST_ITEM_SIZE(list)))

static const char *copy_name(Arena *arena, const char *name) {
    return name ? arena_string(arena, name) : NULL;
}

static Operand *copy_operands(Arena *arena, const Operand *operands, uint32_t count) {
    Operand *copies = ARENA_ARRAY(arena, Operand, count);
    for (uint32_t i = 0; i < count; i++)
        copies[i] = operand_copy(arena, &operands[i]);
    return copies;
}

Operand operand_copy(Arena *arena, const Operand *operand) {
    Operand copy = *operand;
    if (operand->kind == OPERAND_LIST || operand->kind == OPERAND_ADDRESS)
        copy.items = copy_operands(arena, operand->items, operand->count);
    else if (operand->kind == OPERAND_TEXT)
        copy.text = copy_name(arena, operand->text);
    return copy;
}

Instr instr_copy(Arena *arena, const Instr *instr) {
    Instr copy = *instr;
    copy.operands = copy_operands(arena, instr->operands, instr->operand_count);
    copy.text = copy_name(arena, instr->text);
    return copy;
}

static void detach_strings(Arena *arena, StringList *strings) {
    DETACH(arena, strings);
    LIST_EACH(string, strings) {
        *string = copy_name(arena, *string);
    }
}

static void detach_params(Arena *arena, ParamList *params) {
    DETACH(arena, params);
    LIST_EACH(param, params) {
        param->range = operand_copy(arena, &param->range);
    }
}

static void detach_function(Arena *arena, Function *function) {
    function->name = copy_name(arena, function->name);
    detach_params(arena, &function->params);
    detach_params(arena, &function->results);
    detach_strings(arena, &function->attributes);
    DETACH(arena, &function->variables);
    LIST_EACH(variable, &function->variables) {
        variable->name = copy_name(arena, variable->name);
    }
    DETACH(arena, &function->blocks);
    LIST_EACH(block, &function->blocks) {
        block->name = copy_name(arena, block->name);
        DETACH(arena, &block->instrs);
        LIST_EACH(instr, &block->instrs) {
            *instr = instr_copy(arena, instr);
        }
    }
}

Module *module_copy(Arena *arena, const Module *module) {
    Module *copy = arena_copy(arena, module, sizeof *module);
    copy->arena = arena;
    detach_strings(arena, &copy->directives);
    DETACH(arena, &copy->symbols);
    LIST_EACH(symbol, &copy->symbols) {
        symbol->name = copy_name(arena, symbol->name);
        symbol->initialiser = operand_copy(arena, &symbol->initialiser);
    }
    DETACH(arena, &copy->functions);
    LIST_EACH(function, &copy->functions) {
        detach_function(arena, function);
    }
    return copy;
}
