/* Which things a function uses, and a distinct name for each. */
#include <string.h>

#include "core/base/map.h"
#include "core/ptx/printer/writer.h"

/* Made by hand, since printf would take most of the printer's time. */
static const char *numbered(Arena *arena, const char *stem, uint32_t number) {
    char digits[sizeof "4294967295"], *first = digits + sizeof digits;
    do {
        *--first = (char)('0' + number % 10);
        number /= 10;
    } while (number);
    size_t stem_length = strlen(stem), digit_count = (size_t)(digits + sizeof digits - first);
    char *name = arena_alloc(arena, stem_length + digit_count + 1, 1);
    memcpy(stpcpy(name, stem), first, digit_count);
    return name;
}

static const char *register_stem(uint32_t bits) {
    switch (bits) {
    case 1: return "%p";
    case 8: return "%rb";
    case 16: return "%rs";
    case 64: return "%rd";
    case 128: return "%rq";
    default: return "%r";
    }
}

const char *ptx_variable_name(const Writer *writer, uint32_t index) {
    if (writer->variable_names && writer->variable_names[index])
        return writer->variable_names[index];
    const Variable *variable = &writer->function->variables.items[index];
    return variable->name ? variable->name
                          : numbered(writer->scratch, register_stem(variable->type->bits), index);
}

const char *ptx_block_name(const Writer *writer, uint32_t index) {
    if (writer->block_names && writer->block_names[index])
        return writer->block_names[index];
    const char *name = writer->function->blocks.items[index].name;
    return name ? name : numbered(writer->scratch, "$L", index);
}

const char *ptx_symbol_name(const Writer *writer, uint32_t index) {
    if (writer->symbol_names && writer->symbol_names[index])
        return writer->symbol_names[index];
    return writer->module->symbols.items[index].name;
}

const char *ptx_function_name(const Writer *writer, uint32_t index) {
    return writer->function_names ? writer->function_names[index]
                                  : writer->module->functions.items[index].name;
}

static const char *with_prefix(const Writer *writer, const char *name) {
    if (!writer->prefix[0])
        return name;
    char *whole = arena_printf(writer->scratch, "%s%s", writer->prefix, name);
    if (name[0] == '%') /* which may only come first */
        whole[strlen(writer->prefix)] = '$';
    return whole;
}

void ptx_name_module_parts(Writer *writer) {
    const Module *module = writer->module;
    writer->symbol_names = ARENA_ARRAY(writer->scratch, const char *, module->symbols.count);
    writer->function_names = ARENA_ARRAY(writer->scratch, const char *, module->functions.count);
    for (uint32_t i = 0; i < module->symbols.count; i++) {
        const Symbol *symbol = &module->symbols.items[i];
        bool imported = symbol->flags & PTX_EXTERN && symbol->space != SPACE_SHARED;
        if (symbol->function == NO_INDEX)
            writer->symbol_names[i] = imported ? symbol->name : with_prefix(writer, symbol->name);
    }
    for (uint32_t i = 0; i < module->functions.count; i++) {
        const Function *function = &module->functions.items[i];
        writer->function_names[i] =
            function->flags & PTX_EXTERN ? function->name : with_prefix(writer, function->name);
    }
}

typedef struct Namer {
    Writer *writer;
    Map taken;
    uint32_t clashes;
    LIST(const char **) names; /* that the function declares */
} Namer;

static void take(Namer *namer, const char *name) {
    map_put(namer->writer->scratch, &namer->taken, name, strlen(name), 0);
}

static void name_local(Namer *namer, const char **slot, const char *name) {
    *slot = name;
    LIST_PUSH(namer->writer->scratch, &namer->names, slot);
}

static void note_use(Namer *namer, const Operand *operand);

static void note_symbol(Namer *namer, uint32_t index) {
    Writer *writer = namer->writer;
    const Symbol *symbol = &writer->module->symbols.items[index];
    if (symbol->function == NO_INDEX) {
        take(namer, ptx_symbol_name(writer, index));
    } else if (!writer->symbol_names[index]) {
        name_local(namer, &writer->symbol_names[index], symbol->name);
        note_use(namer, &symbol->initialiser);
        LIST_PUSH(writer->scratch, &writer->symbols, index);
    }
}

static void note_use(Namer *namer, const Operand *operand) {
    Writer *writer = namer->writer;
    uint32_t index = operand->index;
    if (operand->kind == OPERAND_VARIABLE && !writer->variable_names[index]) {
        name_local(namer, &writer->variable_names[index], ptx_variable_name(writer, index));
        LIST_PUSH(writer->scratch, &writer->variables, index);
    } else if (operand->kind == OPERAND_BLOCK && !writer->block_names[index]) {
        name_local(namer, &writer->block_names[index], ptx_block_name(writer, index));
    } else if (operand->kind == OPERAND_SYMBOL) {
        note_symbol(namer, index);
    } else if (operand->kind == OPERAND_FUNCTION) {
        take(namer, writer->function_names[index]);
    } else if (operand->kind == OPERAND_LIST || operand->kind == OPERAND_ADDRESS) {
        for (uint32_t i = 0; i < operand->count; i++)
            note_use(namer, &operand->items[i]);
    }
}

static void note_params(Namer *namer, const ParamList *params) {
    LIST_EACH(param, params) {
        const char **names = namer->writer->symbol_names;
        if (param->value.kind == OPERAND_SYMBOL)
            names[param->value.index] = NULL; /* a prototype may have named it */
        note_use(namer, &param->value);
    }
}

static void make_distinct(Namer *namer, const char **name) {
    const char *wanted = *name;
    uint32_t unused;
    while (map_find(&namer->taken, *name, strlen(*name), &unused))
        *name = arena_printf(namer->writer->scratch, "%s_%u", wanted, ++namer->clashes);
    take(namer, *name);
}

void ptx_name_function_parts(Writer *writer) {
    const Function *function = writer->function;
    writer->variable_names = ARENA_ARRAY(writer->scratch, const char *, function->variables.count);
    writer->block_names = ARENA_ARRAY(writer->scratch, const char *, function->blocks.count);
    Namer namer = {.writer = writer};
    note_params(&namer, &function->results);
    note_params(&namer, &function->params);
    writer->variables.count = writer->symbols.count = writer->side_labels = 0;
    LIST_EACH(block, &function->blocks) {
        LIST_EACH(instr, &block->instrs) {
            note_use(&namer, &instr->guard);
            for (uint32_t i = 0; i < instr->operand_count; i++)
                note_use(&namer, &instr->operands[i]);
        }
    }
    LIST_EACH(name, &namer.names) {
        make_distinct(&namer, *name);
    }
}
