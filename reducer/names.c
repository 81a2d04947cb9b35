#include "reducer/names.h"

#include "core/program/edit.h"

static bool is_written(const AccessLog *accesses, uint32_t buffer) {
    LIST_EACH(entry, accesses) {
        if (entry->buffer == buffer && access_writes(&entry->access))
            return true;
    }
    return false;
}

static const char *numbered(Arena *arena, const char *stem, uint32_t index, uint32_t count) {
    return count == 1 ? stem : arena_printf(arena, "%s%u", stem, index);
}

static void name_params(Module *module, Function *entry, const AccessLog *accesses) {
    uint32_t counts[2] = {0}, named[2] = {0};
    for (uint32_t i = 0; i < entry->params.count; i++)
        counts[is_written(accesses, i)]++;
    for (uint32_t i = 0; i < entry->params.count; i++) {
        const Operand *param = &entry->params.items[i].value;
        bool is_output = is_written(accesses, i);
        const char *name = numbered(module->arena, is_output ? "out" : "in", named[is_output]++,
                                    counts[is_output]);
        if (param->kind == OPERAND_SYMBOL)
            module->symbols.items[param->index].name = name;
        else
            entry->variables.items[param->index].name = name;
    }
}

/* What is only declared is found by its name, and so keeps it. */
static void name_symbols(Module *module) {
    for (uint32_t i = 0; i < module->symbols.count; i++) {
        Symbol *symbol = &module->symbols.items[i];
        if (symbol->function != NO_INDEX || symbol->initialiser.kind != OPERAND_NONE ||
            symbol->space == SPACE_SHARED)
            symbol->name = arena_printf(module->arena, "%s%u", space_name(symbol->space), i);
    }
}

void kernel_tidy_names(Kernel *kernel, const AccessLog *accesses) {
    Module *module = kernel->module;
    Launch *launch = kernel->launches.items;
    Error ignored;
    uint32_t entry = module_find_kernel(module, launch->kernel, &ignored), helpers = 0;
    for (uint32_t i = 0; i < module->functions.count; i++) {
        Function *function = &module->functions.items[i];
        if (function->blocks.count)
            function->name =
                i == entry ? "kernel" : arena_printf(module->arena, "helper%u", helpers++);
        LIST_EACH(variable, &function->variables) {
            variable->name = NULL;
        }
        LIST_EACH(block, &function->blocks) {
            block->name = NULL;
        }
    }
    name_symbols(module);
    name_params(module, &module->functions.items[entry], accesses);
    launch->kernel = module_find_kernel(module, NULL, &ignored) == entry ? NULL : "kernel";
}
