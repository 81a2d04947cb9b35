/* Modules and functions. */
#include <string.h>

#include "core/ptx/printer/printer.h"

#define INDENT "    "
enum { LINE_WIDTH = 100 };

static void print_linkage(Text *out, uint64_t flags) {
    text_append(out, flags & PTX_VISIBLE        ? ".visible "
                     : flags & PTX_EXTERN       ? ".extern "
                     : flags & PTX_WEAK_LINKAGE ? ".weak "
                     : flags & PTX_COMMON       ? ".common "
                                                : "");
}

static void print_definition(const PtxPrinter *printer, uint32_t index) {
    const Symbol *symbol = &printer->module->symbols.items[index];
    const Operand *initialiser = &symbol->initialiser;
    print_linkage(printer->out, symbol->flags);
    ptx_print_symbol(printer, symbol, NULL, ptx_symbol_name(printer, index));
    if (initialiser->kind != OPERAND_NONE && initialiser->kind != OPERAND_ZERO &&
        (initialiser->kind != OPERAND_LIST || initialiser->count)) {
        text_append(printer->out, " = ");
        ptx_print_operand(printer, initialiser, ptx_symbol_element(symbol));
    }
    text_append(printer->out, ";\n");
}

static void print_params(const PtxPrinter *printer, const ParamList *params) {
    text_append_char(printer->out, '(');
    LIST_EACH(param, params) {
        uint32_t index = param->value.index;
        text_append(printer->out, param == params->items ? "" : ", ");
        if (param->value.kind == OPERAND_SYMBOL) {
            ptx_print_symbol(printer, &printer->module->symbols.items[index], param,
                             ptx_symbol_name(printer, index));
        } else {
            text_append(printer->out, ".reg ");
            ptx_print_type(printer, printer->function->variables.items[index].type);
            text_printf(printer->out, " %s", ptx_variable_name(printer, index));
        }
    }
    text_append_char(printer->out, ')');
}

static void print_signature(const PtxPrinter *printer, uint32_t index) {
    const Function *function = printer->function;
    Text *out = printer->out;
    print_linkage(out, function->flags);
    text_append(out, function->is_kernel ? ".entry " : ".func ");
    if (function->results.count) {
        print_params(printer, &function->results);
        text_append_char(out, ' ');
    }
    text_append(out, ptx_function_name(printer, index));
    print_params(printer, &function->params);
}

/* One declaration for each type, in order of first use. */
static void print_registers(const PtxPrinter *printer) {
    Text *out = printer->out;
    const Variable *variables = printer->function->variables.items;
    IndexList left = printer->variables;
    while (left.count) {
        const Type *type = variables[left.items[0]].type;
        size_t line_start = out->size;
        text_append(out, INDENT ".reg ");
        ptx_print_type(printer, type);
        uint32_t others = 0;
        for (uint32_t i = 0; i < left.count; i++) {
            if (variables[left.items[i]].type != type) {
                left.items[others++] = left.items[i];
                continue;
            }
            const char *name = ptx_variable_name(printer, left.items[i]);
            bool wraps = i && out->size - line_start + strlen(name) + strlen(", ;") > LINE_WIDTH;
            line_start = wraps ? out->size + strlen(",\n") : line_start;
            text_append(out, wraps ? ",\n" INDENT INDENT : i ? ", " : " ");
            text_append(out, name);
        }
        text_append(out, ";\n");
        left.count = others;
    }
}

static void print_function(PtxPrinter *printer, uint32_t index) {
    const Function *function = printer->function = &printer->module->functions.items[index];
    Text *out = printer->out;
    ptx_name_function_parts(printer);
    text_append_char(out, '\n');
    print_signature(printer, index);
    if (function->max_threads)
        text_printf(out, "\n.maxntid %u", function->max_threads);
    if (function->max_registers)
        text_printf(out, "\n.maxnreg %u", function->max_registers);
    LIST_EACH(attribute, &function->attributes) {
        text_printf(out, "\n%s", *attribute);
    }
    text_append(out, "\n{\n");
    print_registers(printer);
    LIST_EACH(symbol, &printer->symbols) {
        text_append(out, INDENT);
        print_definition(printer, *symbol);
    }
    for (uint32_t i = 0, unused = 0; i < function->blocks.count; i++) {
        if (printer->block_names[i])
            text_printf(out, "%s:\n", printer->block_names[i]);
        LIST_EACH(instr, &function->blocks.items[i].instrs) {
            if (ptx_op_of(instr) == &ptx_label_op) {
                text_printf(out, "%s:\n", printer->unused_labels.items[unused++]);
                continue;
            }
            text_append(out, INDENT);
            ptx_print_instr(printer, instr);
            text_append_char(out, '\n');
        }
    }
    text_append(out, "}\n");
}

static void mark_functions(const Operand *operand, uint32_t from, bool *marks) {
    if (operand->kind == OPERAND_FUNCTION && operand->index >= from)
        marks[operand->index] = true;
    for (uint32_t i = 0; operand->kind == OPERAND_LIST && i < operand->count; i++)
        mark_functions(&operand->items[i], from, marks);
}

/* A function needs one if it has no body, or is named before its definition. */
static void print_prototypes(PtxPrinter *printer) {
    const Module *module = printer->module;
    bool *needed = ARENA_ARRAY(printer->scratch, bool, module->functions.count);
    LIST_EACH(symbol, &module->symbols) {
        mark_functions(&symbol->initialiser, 0, needed);
    }
    for (uint32_t index = 0; index < module->functions.count; index++) {
        const Function *function = printer->function = &module->functions.items[index];
        LIST_EACH(block, &function->blocks) {
            LIST_EACH(instr, &block->instrs) {
                for (uint32_t i = 0; i < instr->operand_count; i++)
                    mark_functions(&instr->operands[i], index + 1, needed);
            }
        }
        if (!needed[index] && function->blocks.count)
            continue;
        text_append_char(printer->out, '\n');
        print_signature(printer, index);
        LIST_EACH(attribute, &function->attributes) {
            if (!function->is_kernel && !string_ends_with(*attribute, ";"))
                text_printf(printer->out, " %s", *attribute);
        }
        text_append(printer->out, ";\n");
    }
}

/* An .alias names two of the module's functions. */
static void print_directive(const PtxPrinter *printer, const char *directive) {
    static const char alias[] = ".alias ";
    const char *comma = string_starts_with(directive, alias) ? strchr(directive, ',') : NULL;
    if (!comma) {
        text_printf(printer->out, "%s;\n", directive);
        return;
    }
    const char *name = directive + strlen(alias);
    text_printf(printer->out, "%s%s%.*s, %s%s;\n", alias, printer->prefix, (int)(comma - name),
                name, printer->prefix, comma + strspn(comma, ", "));
}

static void print_module(const Module *module, const char *prefix, Text *out) {
    Arena scratch = {0};
    PtxPrinter printer = {.out = out, .scratch = &scratch, .module = module, .prefix = prefix};
    ptx_name_module_parts(&printer);
    print_prototypes(&printer);
    const char *gap = "\n";
    for (uint32_t i = 0; i < module->symbols.count; i++) {
        if (module->symbols.items[i].function != NO_INDEX)
            continue;
        text_append(out, gap);
        print_definition(&printer, i);
        gap = "";
    }
    for (uint32_t i = 0; i < module->functions.count; i++)
        if (module->functions.items[i].blocks.count)
            print_function(&printer, i);
    LIST_EACH(directive, &module->directives) {
        print_directive(&printer, *directive);
    }
    arena_free(&scratch);
}

static uint32_t version_of(const Module *module) {
    uint32_t version = module->version;
    if (version)
        return version;
    LIST_EACH(function, &module->functions) {
        LIST_EACH(block, &function->blocks) {
            LIST_EACH(instr, &block->instrs) {
                uint32_t needed = ptx_form_version(instr);
                version = MAX_OF(version, needed);
            }
        }
    }
    return version;
}

static void print_header(const Module *const *modules, uint32_t count, const PrintOptions *options,
                         Text *out) {
    const Arch *arch = options && options->arch ? options->arch : &modules[0]->arch;
    uint32_t version = ptx_arch_version(arch);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t needed = version_of(modules[i]);
        if (options && options->newest_ptx && modules[i]->version)
            needed = MIN_OF(needed, options->newest_ptx);
        version = MAX_OF(version, needed);
    }
    text_printf(out, ".version %u.%u\n.target %s%s\n.address_size 64\n", version / 10, version % 10,
                arch->name,
                modules[0]->flags & PTX_INDEPENDENT_TEXTURES ? ", texmode_independent" : "");
}

void ptx_print_module(const Module *module, const PrintOptions *options, Text *out) {
    print_header(&module, 1, options, out);
    print_module(module, "", out);
}

void ptx_print_batch(const Module *const *modules, uint32_t count, const PrintOptions *options,
                     Text *out) {
    Arena prefixes = {0};
    if (count)
        print_header(modules, count, options, out);
    for (uint32_t i = 0; i < count; i++)
        print_module(modules[i], arena_printf(&prefixes, BATCH_PREFIX, i), out);
    arena_free(&prefixes);
}

void ptx_print_one_instr(const Module *module, const Function *function, const Instr *instr,
                         Text *out) {
    Arena scratch = {0};
    PtxPrinter printer = {.out = out, .scratch = &scratch, .module = module, .function = function};
    ptx_print_instr(&printer, instr);
    arena_free(&scratch);
}
