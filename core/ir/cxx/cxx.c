/* Prints modules: their variables and functions, after all that those need. */
#include "core/ir/cxx/cxx.h"

#include <ctype.h>
#include <string.h>

#include "core/ir/cxx/printer.h"

void cxx_refuse(CxxPrinter *printer, const char *format, ...) {
    if (printer->is_refused)
        return;
    va_list args;
    va_start(args, format);
    error_set(printer->refusal, "C++ has no spelling for %s",
              arena_vprintf(printer->arena, format, args));
    va_end(args);
    printer->is_refused = true;
}

/* A launch or the judge looks it up, so it must stay as it is. */
static const char *public_name(CxxPrinter *printer, const char *name) {
    bool is_identifier = *name && !isdigit((unsigned char)*name);
    for (const char *at = name; *at; at++)
        is_identifier &= isalnum((unsigned char)*at) || *at == '_';
    if (!is_identifier || (*name == 'v' && isdigit((unsigned char)name[1])))
        cxx_refuse(printer, "the name `%s`", name);
    return CXX_TEXT(printer, "%s%s", printer->prefix, name);
}

const char *cxx_symbol_name(CxxPrinter *printer, uint32_t index) {
    const Symbol *symbol = &printer->module->symbols.items[index];
    return symbol->flags & IR_INTERNAL
               ? CXX_TEXT(printer, "%s%s%u", printer->prefix, space_name(symbol->space), index)
               : public_name(printer, symbol->name);
}

const char *cxx_function_name(CxxPrinter *printer, uint32_t index) {
    const Function *function = &printer->module->functions.items[index];
    return function->is_kernel ? public_name(printer, function->name)
                               : CXX_TEXT(printer, "%shelper%u", printer->prefix, index);
}

/* CUDA's 16-bit floats and vectors are made by calls, which no static initialiser may have. */
static bool is_literal(const Operand *value) {
    for (uint32_t i = 0; value->kind == OPERAND_LIST && i < value->count; i++)
        if (!is_literal(&value->items[i]))
            return false;
    if (value->kind == OPERAND_CONSTANT && value->type->kind == TYPE_FLOAT)
        return value->type->bits > 16 &&
               float_classify(value->type->format, (uint64_t)value->bits) < FLOAT_INFINITE;
    return value->kind != OPERAND_SYMBOL && value->type->kind != TYPE_VECTOR;
}

static void print_symbol(CxxPrinter *printer, uint32_t index, Text *out) {
    const Symbol *symbol = &printer->module->symbols.items[index];
    bool is_shared = symbol->space == SPACE_SHARED;
    if (symbol->initialiser.kind == OPERAND_NONE || !is_literal(&symbol->initialiser) ||
        !cxx_has_ir_layout(printer->arch, symbol->type)) {
        cxx_refuse(printer, "the variable `%s`", symbol->name);
        return;
    }
    if (symbol->align > ir_type_alignment(printer->arch->family, symbol->type))
        text_printf(out, "alignas(%u) ", symbol->align);
    text_printf(out, "%s%s %s", symbol->flags & IR_INTERNAL ? "static " : "",
                is_shared                         ? "__shared__"
                : symbol->space == SPACE_CONSTANT ? "__constant__"
                                                  : "__device__",
                cxx_declarator(printer, cxx_type_name(printer, symbol->type, false),
                               cxx_symbol_name(printer, index)));
    if (!is_shared)
        text_printf(out, " = %s", cxx_text(printer, cxx_operand(printer, &symbol->initialiser)));
    text_append(out, ";\n");
}

static CxxOperators choose_operators(const CxxPrinter *printer) {
    bool has_sums = false, has_products = false, has_contracted = false;
    LIST_EACH(function, &printer->module->functions) {
        LIST_EACH(block, &function->blocks) {
            LIST_EACH(instr, &block->instrs) {
                const char *name = instr->opcode->name;
                has_sums |= strstr(name, "fadd") || strstr(name, "fsub") || strstr(name, "fmuladd");
                has_products |= strstr(name, "fmul") || strstr(name, "fdiv");
                has_contracted |= string_equal(name, "fmul") && instr->flags & IR_CONTRACT;
            }
        }
    }
    if (cxx_is_hip(printer) || !has_sums || !has_products)
        return CXX_OPERATORS_FOR_ALL;
    return has_contracted ? CXX_OPERATORS_FOR_CONTRACTED : CXX_OPERATORS_FOR_SUMS;
}

static void print_module(CxxPrinter *printer, Text *out) {
    const Module *module = printer->module;
    printer->structs.count = printer->unions.count = 0;
    printer->operators = choose_operators(printer);
    if (printer->arch->family == ARCH_X86 || module->flags & IR_SHORT_POINTERS)
        cxx_refuse(printer, "this target");
    for (uint32_t i = 0; i < module->symbols.count; i++)
        print_symbol(printer, i, out);
    /* Kernels come last, and a helper that follows another is declared first. */
    bool is_first = true;
    for (uint32_t i = 0; i < module->functions.count; i++) {
        const Function *function = &module->functions.items[i];
        if (function->is_kernel || !function->blocks.count)
            continue;
        if (!is_first && !cxx_is_method(function))
            text_printf(out, "%s;\n", cxx_prototype(printer, i, ""));
        is_first = false;
    }
    for (uint32_t kernels = 0; kernels < 2; kernels++)
        for (uint32_t i = 0; i < module->functions.count && !printer->is_refused; i++)
            if (module->functions.items[i].blocks.count &&
                module->functions.items[i].is_kernel == kernels)
                cxx_print_function(printer, i, out);
}

static bool print_modules(const Module *const *modules, uint32_t count, bool with_prefixes,
                          const PrintOptions *options, Text *out, Error *refusal) {
    Arena arena = {0};
    Text types = {0}, code = {0};
    CxxPrinter printer = {&arena, options && options->arch ? options->arch : &modules[0]->arch,
                          refusal, .types = &types};
    for (uint32_t i = 0; i < count; i++) {
        printer.module = modules[i];
        printer.prefix = with_prefixes ? arena_printf(&arena, BATCH_PREFIX, i) : "";
        print_module(&printer, &code);
    }
    if (out) {
        cxx_print_support(printer.arch, text_string(&types), text_string(&code), out);
        text_append(out, text_string(&types));
        text_append(out, text_string(&code));
    }
    text_free(&types);
    text_free(&code);
    arena_free(&arena);
    return !printer.is_refused;
}

bool cxx_can_print(const Module *module, Error *why_not) {
    return print_modules(&module, 1, false, NULL, NULL, why_not);
}

void cxx_print(const Module *module, const PrintOptions *options, Text *out) {
    print_modules(&module, 1, false, options, out, &(Error){""});
}

void cxx_print_batch(const Module *const *modules, uint32_t count, const PrintOptions *options,
                     Text *out) {
    if (count)
        print_modules(modules, count, true, options, out, &(Error){""});
}

const Language cxx_language = {
    .name = "C++", .comment = "//", .print = cxx_print, .print_batch = cxx_print_batch};
