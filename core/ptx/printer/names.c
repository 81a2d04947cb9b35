/* Which things a function uses, and a distinct name for each. */
#include <string.h>

#include "core/base/map.h"
#include "core/ptx/printer/printer.h"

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

const char *ptx_variable_name(const PtxPrinter *printer, uint32_t index) {
    if (printer->variable_names && printer->variable_names[index])
        return printer->variable_names[index];
    const Variable *variable = &printer->function->variables.items[index];
    return variable->name ? variable->name
                          : numbered(printer->scratch, register_stem(variable->type->bits), index);
}

const char *ptx_block_name(const PtxPrinter *printer, uint32_t index) {
    if (printer->block_names && printer->block_names[index])
        return printer->block_names[index];
    const char *name = printer->function->blocks.items[index].name;
    return name ? name : numbered(printer->scratch, "$L", index);
}

const char *ptx_symbol_name(const PtxPrinter *printer, uint32_t index) {
    if (printer->symbol_names && printer->symbol_names[index])
        return printer->symbol_names[index];
    return printer->module->symbols.items[index].name;
}

const char *ptx_function_name(const PtxPrinter *printer, uint32_t index) {
    return printer->function_names ? printer->function_names[index]
                                   : printer->module->functions.items[index].name;
}

static const char *with_prefix(const PtxPrinter *printer, const char *name) {
    if (!printer->prefix[0])
        return name;
    char *whole = arena_printf(printer->scratch, "%s%s", printer->prefix, name);
    if (name[0] == '%') /* which may only come first */
        whole[strlen(printer->prefix)] = '$';
    return whole;
}

void ptx_name_module_parts(PtxPrinter *printer) {
    const Module *module = printer->module;
    printer->symbol_names = ARENA_ARRAY(printer->scratch, const char *, module->symbols.count);
    printer->function_names = ARENA_ARRAY(printer->scratch, const char *, module->functions.count);
    for (uint32_t i = 0; i < module->symbols.count; i++) {
        const Symbol *symbol = &module->symbols.items[i];
        bool imported = symbol->flags & PTX_EXTERN && symbol->space != SPACE_SHARED;
        if (symbol->function == NO_INDEX)
            printer->symbol_names[i] = imported ? symbol->name : with_prefix(printer, symbol->name);
    }
    for (uint32_t i = 0; i < module->functions.count; i++) {
        const Function *function = &module->functions.items[i];
        printer->function_names[i] =
            function->flags & PTX_EXTERN ? function->name : with_prefix(printer, function->name);
    }
}

typedef struct Namer {
    PtxPrinter *printer;
    Map taken;
    uint32_t clashes;
    LIST(const char **) names; /* that the function declares */
} Namer;

static void take(Namer *namer, const char *name) {
    map_put(namer->printer->scratch, &namer->taken, name, strlen(name), 0);
}

static void name_local(Namer *namer, const char **slot, const char *name) {
    *slot = name;
    LIST_PUSH(namer->printer->scratch, &namer->names, slot);
}

static void note_use(Namer *namer, const Operand *operand);

static void note_symbol(Namer *namer, uint32_t index) {
    PtxPrinter *printer = namer->printer;
    const Symbol *symbol = &printer->module->symbols.items[index];
    if (symbol->function == NO_INDEX) {
        take(namer, ptx_symbol_name(printer, index));
    } else if (!printer->symbol_names[index]) {
        name_local(namer, &printer->symbol_names[index], symbol->name);
        note_use(namer, &symbol->initialiser);
        LIST_PUSH(printer->scratch, &printer->symbols, index);
    }
}

static void note_use(Namer *namer, const Operand *operand) {
    PtxPrinter *printer = namer->printer;
    uint32_t index = operand->index;
    if (operand->kind == OPERAND_VARIABLE && !printer->variable_names[index]) {
        name_local(namer, &printer->variable_names[index], ptx_variable_name(printer, index));
        LIST_PUSH(printer->scratch, &printer->variables, index);
    } else if (operand->kind == OPERAND_BLOCK && !printer->block_names[index]) {
        name_local(namer, &printer->block_names[index], ptx_block_name(printer, index));
    } else if (operand->kind == OPERAND_SYMBOL) {
        note_symbol(namer, index);
    } else if (operand->kind == OPERAND_FUNCTION) {
        take(namer, printer->function_names[index]);
    } else if (operand->kind == OPERAND_LIST || operand->kind == OPERAND_ADDRESS) {
        for (uint32_t i = 0; i < operand->count; i++)
            note_use(namer, &operand->items[i]);
    }
}

static void note_params(Namer *namer, const ParamList *params) {
    LIST_EACH(param, params) {
        const char **names = namer->printer->symbol_names;
        if (param->value.kind == OPERAND_SYMBOL)
            names[param->value.index] = NULL; /* a prototype may have named it */
        note_use(namer, &param->value);
    }
}

static void make_distinct(Namer *namer, const char **name) {
    const char *wanted = *name;
    uint32_t unused;
    while (map_find(&namer->taken, *name, strlen(*name), &unused))
        *name = arena_printf(namer->printer->scratch, "%s_%u", wanted, ++namer->clashes);
    take(namer, *name);
}

void ptx_name_function_parts(PtxPrinter *printer) {
    const Function *function = printer->function;
    printer->variable_names =
        ARENA_ARRAY(printer->scratch, const char *, function->variables.count);
    printer->block_names = ARENA_ARRAY(printer->scratch, const char *, function->blocks.count);
    Namer namer = {.printer = printer};
    note_params(&namer, &function->results);
    note_params(&namer, &function->params);
    printer->variables.count = printer->symbols.count = printer->side_labels = 0;
    printer->unused_labels.count = 0;
    LIST_EACH(block, &function->blocks) {
        LIST_EACH(instr, &block->instrs) {
            if (ptx_op_of(instr) == &ptx_label_op)
                LIST_PUSH(printer->scratch, &printer->unused_labels, instr->text);
            note_use(&namer, &instr->guard);
            for (uint32_t i = 0; i < instr->operand_count; i++)
                note_use(&namer, &instr->operands[i]);
        }
    }
    LIST_EACH(name, &namer.names) {
        make_distinct(&namer, *name);
    }
    LIST_EACH(label, &printer->unused_labels) {
        make_distinct(&namer, label);
    }
}
