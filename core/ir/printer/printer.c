/* Prints modules: their triple, globals, functions and declarations. */
#include <string.h>

#include "core/ir/nvvm_ir.h"
#include "core/ir/printer/printer.h"
#include "core/ir/upgrade.h"

/* In the old syntax, these hold a kernel's limits on NVPTX. NVVM IR marks its kernels so too. */
typedef struct Annotations {
    Text text;
    uint32_t count;
} Annotations;

static void print_symbol(IrPrinter *printer, const Symbol *symbol) {
    bool is_defined = symbol->initialiser.kind != OPERAND_NONE;
    if (!is_defined && !ir_needs_declaration(printer, symbol->name, strlen(symbol->name)))
        return;
    ir_print_global_name(printer, symbol->name, is_defined);
    ir_put(printer, !is_defined                   ? " = external "
                    : symbol->flags & IR_INTERNAL ? " = internal "
                                                  : " = ");
    unsigned space = ir_address_space(printer->family, symbol->space);
    if (space)
        text_printf(printer->out, "addrspace(%u) ", space);
    ir_put(printer, symbol->flags & IR_CONSTANT ? "constant " : "global ");
    ir_print_type(printer, symbol->type);
    if (is_defined) {
        ir_put(printer, " ");
        ir_print_value(printer, &symbol->initialiser);
    }
    if (symbol->align)
        text_printf(printer->out, ", align %u", symbol->align);
    ir_put(printer, "\n");
}

static void annotate(IrPrinter *printer, Annotations *annotations, const char *key,
                     uint32_t value) {
    if (!value)
        return;
    Text *body = printer->out;
    printer->out = &annotations->text;
    text_printf(printer->out, "!%u = !{ptr ", annotations->count++);
    ir_print_global_name(printer, printer->function->name, true);
    text_printf(printer->out, ", !\"%s\", i32 %u}\n", key, value);
    printer->out = body;
}

static void print_limits(IrPrinter *printer, Annotations *annotations) {
    const Function *function = printer->function;
    bool is_amd = printer->family == ARCH_AMD;
    if (printer->family == ARCH_X86 || !function->blocks.count)
        return;
    if (printer->for_nvvm)
        annotate(printer, annotations, "kernel", function->is_kernel && !function->results.count);
    if (!is_amd && ir_prints_old_syntax(printer)) {
        annotate(printer, annotations, "maxntidx", function->max_threads);
        annotate(printer, annotations, "maxnreg", function->max_registers);
        return;
    }
    if (function->max_threads)
        text_printf(printer->out, "\"%s%u\" ",
                    is_amd ? IR_AMDGPU_THREADS "\"=\"1," : IR_NVPTX_THREADS "\"=\"",
                    function->max_threads);
    if (function->max_registers)
        text_printf(printer->out, "\"%s\"=\"%u\" ",
                    is_amd ? IR_AMDGPU_REGISTERS : IR_NVPTX_REGISTERS, function->max_registers);
}

static const char *calling_convention(const IrPrinter *printer, const Function *function) {
    static const char *const kernels[] = {
        [ARCH_NVIDIA] = "ptx_kernel ", [ARCH_AMD] = "amdgpu_kernel ", [ARCH_X86] = ""};
    if (function->is_kernel && !function->results.count)
        return kernels[printer->family];
    return function->flags & IR_FASTCC ? "fastcc " : "";
}

static void print_signature(IrPrinter *printer, const Function *function) {
    bool is_defined = function->blocks.count;
    ir_put(printer, is_defined ? "\ndefine " : "\ndeclare ");
    ir_put(printer, is_defined && function->flags & IR_INTERNAL ? "internal " : "");
    ir_put(printer, calling_convention(printer, function));
    if (function->results.count)
        ir_print_attributes(printer, function->results.items);
    ir_print_type(printer,
                  function->results.count ? function->results.items->value.type : type_void());
    ir_put(printer, " ");
    ir_print_global_name(printer, function->name, is_defined);
    ir_put(printer, "(");
    LIST_EACH(param, &function->params) {
        ir_put(printer, param == function->params.items ? "" : ", ");
        ir_print_type(printer, param->value.type);
        ir_put(printer, " ");
        ir_print_attributes(printer, param);
        ir_print_value(printer, &param->value);
    }
    if (function->flags & IR_VARIADIC)
        ir_put(printer, function->params.count ? ", ..." : "...");
    ir_put(printer, ") ");
    ir_print_words(printer, ir_function_words, function->flags);
    Text attributes = {0};
    LIST_EACH(attribute, &function->attributes) {
        text_printf(&attributes, "%s ", *attribute);
    }
    /* For no LLVM in particular, the spelling is the one that they all accept. */
    ir_put(printer, ir_upgrade(&printer->scratch, text_finish(&attributes, &printer->scratch),
                               printer->llvm == UINT32_MAX ? 0 : printer->llvm)
                        .data);
}

static void note_local_name(IrPrinter *printer, const char *name) {
    uint32_t unused;
    if (name)
        map_put(&printer->scratch, &printer->local_names, name, strlen(name),
                map_find(&printer->local_names, name, strlen(name), &unused) ? NO_INDEX : 0);
}

static void print_function(IrPrinter *printer, const Function *function, Annotations *annotations) {
    if (!function->blocks.count &&
        !ir_needs_declaration(printer, function->name, strlen(function->name)))
        return;
    printer->function = function;
    printer->local_names = (Map){0};
    LIST_EACH(variable, &function->variables) {
        note_local_name(printer, variable->name);
    }
    LIST_EACH(block, &function->blocks) {
        note_local_name(printer, block->name);
    }
    print_signature(printer, function);
    print_limits(printer, annotations);
    ir_put(printer, function->blocks.count ? "{\n" : "\n");
    for (uint32_t block = 0; block < function->blocks.count; block++) {
        ir_print_block_name(printer, block);
        ir_put(printer, ":\n");
        LIST_EACH(instr, &function->blocks.items[block].instrs) {
            ir_put(printer, "  ");
            ir_print_instr(printer, instr);
            ir_put(printer, "\n");
        }
    }
    ir_put(printer, function->blocks.count ? "}\n" : "");
}

static IrPrinter start_printer(const Module *module, const PrintOptions *options, Text *out) {
    return (IrPrinter){.out = out,
                       .family = (options && options->arch ? options->arch : &module->arch)->family,
                       .llvm = options && options->compiler_major ? options->compiler_major
                                                                  : UINT32_MAX,
                       .for_nvvm = options && options->for_nvvm,
                       .module = module,
                       .prefix = ""};
}

static void finish_printer(IrPrinter *printer) {
    text_free(&printer->declarations);
    arena_free(&printer->scratch);
}

static void print_modules(const Module *const *modules, uint32_t count, bool with_prefixes,
                          const PrintOptions *options, Text *out) {
    IrPrinter printer = start_printer(modules[0], options, out);
    Annotations annotations = {0};
    if (printer.for_nvvm)
        text_append(out, "target datalayout = \"" NVVM_DATA_LAYOUT "\"\n");
    else if (printer.family == ARCH_NVIDIA && modules[0]->flags & IR_SHORT_POINTERS)
        text_append(out, "target datalayout = \"" IR_SHORT_POINTER_LAYOUT "\"\n");
    text_printf(out, "target triple = \"%s\"\n", ir_triple(printer.family));
    for (uint32_t i = 0; i < count; i++) {
        printer.module = modules[i];
        printer.prefix = with_prefixes ? arena_printf(&printer.scratch, BATCH_PREFIX, i) : "";
        ir_put(&printer, modules[i]->symbols.count ? "\n" : "");
        LIST_EACH(symbol, &modules[i]->symbols) {
            print_symbol(&printer, symbol);
        }
        LIST_EACH(function, &modules[i]->functions) {
            print_function(&printer, function, &annotations);
        }
    }
    if (printer.declarations.size)
        text_printf(out, "\n%s", text_string(&printer.declarations));
    for (uint32_t i = 0; i < annotations.count; i++)
        text_printf(out, "%s!%u", i ? ", " : "\n!nvvm.annotations = !{", i);
    if (annotations.count)
        text_printf(out, "}\n%s", text_string(&annotations.text));
    if (printer.for_nvvm)
        text_printf(out, "!nvvmir.version = !{!%u}\n!%u = " NVVM_VERSION_NODE "\n",
                    annotations.count, annotations.count);
    text_free(&annotations.text);
    finish_printer(&printer);
}

void ir_print_module(const Module *module, const PrintOptions *options, Text *out) {
    print_modules(&module, 1, false, options, out);
}

void ir_print_batch(const Module *const *modules, uint32_t count, const PrintOptions *options,
                    Text *out) {
    if (count)
        print_modules(modules, count, true, options, out);
}

void ir_print_one_instr(const Module *module, const Function *function, const Instr *instr,
                        Text *out) {
    IrPrinter printer = start_printer(module, NULL, out);
    printer.function = function;
    ir_print_instr(&printer, instr);
    finish_printer(&printer);
}
