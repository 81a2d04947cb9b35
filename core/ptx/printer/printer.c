/* Modules and functions. */
#include "core/ptx/printer/printer.h"

#include <string.h>

#include "core/ptx/printer/writer.h"

#define INDENT "    "
enum { LINE_WIDTH = 100 };

static void write_linkage(Text *out, uint64_t flags) {
    text_append(out, flags & PTX_VISIBLE        ? ".visible "
                     : flags & PTX_EXTERN       ? ".extern "
                     : flags & PTX_WEAK_LINKAGE ? ".weak "
                     : flags & PTX_COMMON       ? ".common "
                                                : "");
}

static void write_definition(const Writer *writer, uint32_t index) {
    const Symbol *symbol = &writer->module->symbols.items[index];
    const Operand *initialiser = &symbol->initialiser;
    write_linkage(writer->out, symbol->flags);
    ptx_write_symbol(writer, symbol, NULL, ptx_symbol_name(writer, index));
    if (initialiser->kind != OPERAND_NONE && initialiser->kind != OPERAND_ZERO &&
        (initialiser->kind != OPERAND_LIST || initialiser->count)) {
        text_append(writer->out, " = ");
        ptx_write_operand(writer, initialiser, ptx_symbol_element(symbol));
    }
    text_append(writer->out, ";\n");
}

static void write_params(const Writer *writer, const ParamList *params) {
    text_append_char(writer->out, '(');
    LIST_EACH(param, params) {
        uint32_t index = param->value.index;
        text_append(writer->out, param == params->items ? "" : ", ");
        if (param->value.kind == OPERAND_SYMBOL) {
            ptx_write_symbol(writer, &writer->module->symbols.items[index], param,
                             ptx_symbol_name(writer, index));
        } else {
            text_append(writer->out, ".reg ");
            ptx_write_type(writer, writer->function->variables.items[index].type);
            text_printf(writer->out, " %s", ptx_variable_name(writer, index));
        }
    }
    text_append_char(writer->out, ')');
}

static void write_signature(const Writer *writer, uint32_t index) {
    const Function *function = writer->function;
    Text *out = writer->out;
    write_linkage(out, function->flags);
    text_append(out, function->is_kernel ? ".entry " : ".func ");
    if (function->results.count) {
        write_params(writer, &function->results);
        text_append_char(out, ' ');
    }
    text_append(out, ptx_function_name(writer, index));
    write_params(writer, &function->params);
}

/* One declaration for each type, in order of first use. */
static void write_registers(const Writer *writer) {
    Text *out = writer->out;
    const Variable *variables = writer->function->variables.items;
    IndexList left = writer->variables;
    while (left.count) {
        const Type *type = variables[left.items[0]].type;
        size_t line_start = out->size;
        text_append(out, INDENT ".reg ");
        ptx_write_type(writer, type);
        uint32_t others = 0;
        for (uint32_t i = 0; i < left.count; i++) {
            if (variables[left.items[i]].type != type) {
                left.items[others++] = left.items[i];
                continue;
            }
            const char *name = ptx_variable_name(writer, left.items[i]);
            bool wraps = i && out->size - line_start + strlen(name) + strlen(", ;") > LINE_WIDTH;
            line_start = wraps ? out->size + strlen(",\n") : line_start;
            text_append(out, wraps ? ",\n" INDENT INDENT : i ? ", " : " ");
            text_append(out, name);
        }
        text_append(out, ";\n");
        left.count = others;
    }
}

static void write_function(Writer *writer, uint32_t index) {
    const Function *function = writer->function = &writer->module->functions.items[index];
    Text *out = writer->out;
    ptx_name_function_parts(writer);
    text_append_char(out, '\n');
    write_signature(writer, index);
    if (function->max_threads)
        text_printf(out, "\n.maxntid %u", function->max_threads);
    if (function->max_registers)
        text_printf(out, "\n.maxnreg %u", function->max_registers);
    LIST_EACH(attribute, &function->attributes) {
        text_printf(out, "\n%s", *attribute);
    }
    text_append(out, "\n{\n");
    write_registers(writer);
    LIST_EACH(symbol, &writer->symbols) {
        text_append(out, INDENT);
        write_definition(writer, *symbol);
    }
    for (uint32_t i = 0; i < function->blocks.count; i++) {
        if (writer->block_names[i])
            text_printf(out, "%s:\n", writer->block_names[i]);
        LIST_EACH(instr, &function->blocks.items[i].instrs) {
            text_append(out, INDENT);
            ptx_write_instr(writer, instr);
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
static void write_prototypes(Writer *writer) {
    const Module *module = writer->module;
    bool *needed = ARENA_ARRAY(writer->scratch, bool, module->functions.count);
    LIST_EACH(symbol, &module->symbols) {
        mark_functions(&symbol->initialiser, 0, needed);
    }
    for (uint32_t index = 0; index < module->functions.count; index++) {
        const Function *function = writer->function = &module->functions.items[index];
        LIST_EACH(block, &function->blocks) {
            LIST_EACH(instr, &block->instrs) {
                for (uint32_t i = 0; i < instr->operand_count; i++)
                    mark_functions(&instr->operands[i], index + 1, needed);
            }
        }
        if (!needed[index] && function->blocks.count)
            continue;
        text_append_char(writer->out, '\n');
        write_signature(writer, index);
        LIST_EACH(attribute, &function->attributes) {
            if (!function->is_kernel && !string_ends_with(*attribute, ";"))
                text_printf(writer->out, " %s", *attribute);
        }
        text_append(writer->out, ";\n");
    }
}

/* An .alias names two of the module's functions. */
static void write_directive(const Writer *writer, const char *directive) {
    static const char alias[] = ".alias ";
    const char *comma = string_starts_with(directive, alias) ? strchr(directive, ',') : NULL;
    if (!comma) {
        text_printf(writer->out, "%s;\n", directive);
        return;
    }
    const char *name = directive + strlen(alias);
    text_printf(writer->out, "%s%s%.*s, %s%s;\n", alias, writer->prefix, (int)(comma - name), name,
                writer->prefix, comma + strspn(comma, ", "));
}

static void write_module(const Module *module, const char *prefix, Text *out) {
    Arena scratch = {0};
    Writer writer = {.out = out, .scratch = &scratch, .module = module, .prefix = prefix};
    ptx_name_module_parts(&writer);
    write_prototypes(&writer);
    const char *gap = "\n";
    for (uint32_t i = 0; i < module->symbols.count; i++) {
        if (module->symbols.items[i].function != NO_INDEX)
            continue;
        text_append(out, gap);
        write_definition(&writer, i);
        gap = "";
    }
    for (uint32_t i = 0; i < module->functions.count; i++)
        if (module->functions.items[i].blocks.count)
            write_function(&writer, i);
    LIST_EACH(directive, &module->directives) {
        write_directive(&writer, *directive);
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

static void write_header(const Module *const *modules, uint32_t count, const PrintOptions *options,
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

void ptx_print(const Module *module, const PrintOptions *options, Text *out) {
    write_header(&module, 1, options, out);
    write_module(module, "", out);
}

void ptx_print_batch(const Module *const *modules, uint32_t count, const PrintOptions *options,
                     Text *out) {
    Arena prefixes = {0};
    if (count)
        write_header(modules, count, options, out);
    for (uint32_t i = 0; i < count; i++)
        write_module(modules[i], arena_printf(&prefixes, BATCH_PREFIX, i), out);
    arena_free(&prefixes);
}

void ptx_print_instr(const Module *module, const Function *function, const Instr *instr,
                     Text *out) {
    Arena scratch = {0};
    Writer writer = {.out = out, .scratch = &scratch, .module = module, .function = function};
    ptx_write_instr(&writer, instr);
    arena_free(&scratch);
}
