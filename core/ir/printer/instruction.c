/* Prints one instruction, and declares the intrinsic that it calls. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "core/ir/builder.h"
#include "core/ir/printer/printer.h"

static void print_flags(IrPrinter *printer, const Instr *instr) {
    IrFlags flags = instr->flags;
    if (ir_prints_old_syntax(printer))
        flags &= ~IR_SAMESIGN;
    if (ir_prints_old_syntax(printer) && ir_op_of(instr)->action == IR_DO_CAST)
        flags &= ~IR_FAST_MATH;
    ir_print_words(printer, ir_instr_words, flags);
}

/* Flags go between the words of a name such as "icmp ult". */
static void print_opcode(IrPrinter *printer, const Instr *instr) {
    const char *name = instr->opcode->name;
    if (printer->family == ARCH_X86 && string_equal(name, "addrspacecast"))
        name = "bitcast";
    size_t length = strcspn(name, " ");
    IrAction action = ir_op_of(instr)->action;
    text_append_bytes(printer->out, name, length);
    ir_put(printer, " ");
    if ((action == IR_DO_LOAD || action == IR_DO_STORE) && instr->choices[IR_CHOICE_ORDERING])
        ir_put(printer, "atomic ");
    print_flags(printer, instr);
    if (name[length]) {
        ir_put(printer, name + length + 1);
        ir_put(printer, " ");
    }
}

static void print_list(IrPrinter *printer, const Operand *values, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        ir_put(printer, i ? ", " : "");
        ir_print_typed(printer, &values[i]);
    }
}

static void print_ordering(IrPrinter *printer, const Instr *instr, const char *space) {
    if (instr->choices[IR_CHOICE_ORDERING] == ORDER_PLAIN)
        return;
    const char *scope = ir_scope_word(printer->family, (Scope)instr->choices[IR_CHOICE_SCOPE]);
    bool one_space = instr->flags & IR_ONE_ADDRESS_SPACE && printer->family == ARCH_AMD;
    ir_put(printer, space);
    if (*scope || one_space)
        text_printf(printer->out, "syncscope(\"%s%s%s\") ", scope, *scope && one_space ? "-" : "",
                    one_space ? "one-as" : "");
    ir_put(printer, ir_ordering_word((Ordering)instr->choices[IR_CHOICE_ORDERING]));
    if (ir_op_of(instr)->action == IR_DO_COMPARE_SWAP)
        text_printf(printer->out, " %s",
                    ir_ordering_word((Ordering)instr->choices[IR_CHOICE_FAILURE_ORDERING]));
}

static void print_access(IrPrinter *printer, const Instr *instr) {
    IrAction action = ir_op_of(instr)->action;
    const Type *result = ir_result_type(instr);
    const Operand *sources = ir_sources(instr);
    bool is_single =
        action == IR_DO_ALLOCA && sources->kind == OPERAND_CONSTANT && sources->bits == 1;
    if (action == IR_DO_LOAD || action == IR_DO_ALLOCA) {
        ir_print_type(printer, action == IR_DO_LOAD ? result : instr->types[0]);
        ir_put(printer, is_single ? "" : ", ");
    }
    print_list(printer, sources, is_single ? 0 : ir_source_count(instr));
    print_ordering(printer, instr, " ");
    ir_put(printer, ", align ");
    ir_print_number(printer, ir_alignment(instr, IR_CHOICE_ALIGN));
    if (action == IR_DO_ALLOCA && ir_address_space(printer->family, result->space))
        text_printf(printer->out, ", addrspace(%u)",
                    ir_address_space(printer->family, result->space));
    for (const IrWord *word = ir_metadata_words; word->word; word++)
        if (instr->flags & word->flag)
            text_printf(printer->out, ", !%s !{}", word->word);
    if (instr->flags & IR_NONTEMPORAL)
        ir_put(printer, ", !nontemporal !{i32 1}");
}

static void print_binary(IrPrinter *printer, const Instr *instr) {
    ir_print_typed(printer, ir_sources(instr));
    ir_put(printer, ", ");
    ir_print_value(printer, ir_sources(instr) + 1);
}

static void print_cast(IrPrinter *printer, const Instr *instr) {
    ir_print_typed(printer, ir_sources(instr));
    ir_put(printer, " to ");
    ir_print_type(printer, ir_result_type(instr));
}

static void print_aggregate(IrPrinter *printer, const Instr *instr) {
    uint32_t values = instr->opcode == &ir_op("insertvalue")->opcode ? 2 : 1;
    print_list(printer, ir_sources(instr), values);
    for (uint32_t i = values; i < ir_source_count(instr); i++) {
        ir_put(printer, ", ");
        ir_print_number(printer, ir_sources(instr)[i].bits);
    }
}

static void print_address(IrPrinter *printer, const Instr *instr) {
    ir_print_type(printer, instr->types[0]);
    ir_put(printer, ", ");
    print_list(printer, ir_sources(instr), ir_source_count(instr));
}

static void print_fence(IrPrinter *printer, const Instr *instr) {
    print_ordering(printer, instr, "");
}

static void print_phi(IrPrinter *printer, const Instr *instr) {
    ir_print_type(printer, ir_result_type(instr));
    for (uint32_t i = 0; i < ir_source_count(instr); i++) {
        ir_put(printer, i ? ", " : " ");
        ir_put(printer, i % 2 ? "" : "[ ");
        ir_print_value(printer, &ir_sources(instr)[i]);
        ir_put(printer, i % 2 ? " ]" : "");
    }
}

static void print_switch(IrPrinter *printer, const Instr *instr) {
    print_list(printer, ir_sources(instr), 2);
    ir_put(printer, " [");
    for (uint32_t i = 2; i < ir_source_count(instr); i += 2) {
        ir_put(printer, " ");
        print_list(printer, ir_sources(instr) + i, 2);
    }
    ir_put(printer, " ]");
}

static void print_return(IrPrinter *printer, const Instr *instr) {
    ir_put(printer, ir_source_count(instr) ? "" : "void");
    print_list(printer, ir_sources(instr), ir_source_count(instr));
}

static void print_opaque(IrPrinter *printer, const Instr *instr) {
    for (const char *at = instr->text; *at;) {
        char *end = NULL;
        unsigned long source = *at == '%' ? strtoul(at + 1, &end, 10) : 0;
        if (end > at + 1 && source < ir_source_count(instr)) {
            ir_print_value(printer, &ir_sources(instr)[source]);
            at = end;
        } else {
            text_append_char(printer->out, *at++);
        }
    }
}

static void print_suffix(IrPrinter *printer, const Type *type) {
    if (type->kind == TYPE_VECTOR) {
        ir_put(printer, "v");
        ir_print_number(printer, type->count);
        type = type->element;
    }
    if (type->kind == TYPE_POINTER) {
        ir_put(printer, "p");
        ir_print_number(printer, ir_address_space(printer->family, type->space));
    } else {
        ir_put(printer, type->kind != TYPE_FLOAT ? "i" : type->format == FLOAT_BF16 ? "bf" : "f");
        ir_print_number(printer, type->bits);
    }
}

/* An intrinsic's arguments, as the LLVM that will read them takes them. */
typedef struct Arguments {
    Param items[IR_MAX_SOURCES];
    uint32_t count;
} Arguments;

static void insert_argument(Arguments *arguments, uint32_t at, Operand value) {
    list_open_gap(arguments->items, arguments->count++, at, sizeof(Param));
    arguments->items[at] = (Param){.value = value};
}

static IrFlags argument_flags(const Operand *argument) {
    return (IrFlags)argument->selector << IR_ARGUMENT_SHIFT;
}

static void gather_arguments(const IrPrinter *printer, const Instr *instr, Arguments *arguments) {
    IrAction action = ir_op_of(instr)->action;
    uint32_t align = (uint32_t)ir_alignment(instr, IR_CHOICE_ALIGN);
    arguments->count = ir_source_count(instr);
    for (uint32_t i = 0; i < arguments->count; i++)
        arguments->items[i] =
            (Param){.value = ir_sources(instr)[i], .flags = argument_flags(&ir_sources(instr)[i])};
    if (action == IR_DO_COPY || action == IR_DO_FILL)
        arguments->items[0].align = align;
    if (action == IR_DO_COPY)
        arguments->items[1].align = (uint32_t)ir_alignment(instr, IR_CHOICE_SOURCE_ALIGN);
    if (action == IR_DO_LIFETIME && ir_prints_old_syntax(printer))
        insert_argument(arguments, 0, ir_integer(64, UINT64_MAX));
    if (action == IR_DO_MASKED_LOAD || action == IR_DO_MASKED_STORE) {
        uint32_t pointer = action == IR_DO_MASKED_STORE;
        if (ir_prints_old_syntax(printer))
            insert_argument(arguments, pointer + 1, ir_integer(32, align));
        else
            arguments->items[pointer].align = align;
    }
}

static void print_argument(IrPrinter *printer, const Param *argument, uint32_t position) {
    ir_put(printer, position ? ", " : "");
    ir_print_type(printer, argument->value.type);
    ir_put(printer, " ");
    ir_print_attributes(printer, argument);
    ir_print_value(printer, &argument->value);
}

bool ir_needs_declaration(IrPrinter *printer, const char *name, size_t length) {
    uint32_t unused;
    if (map_find(&printer->declared, name, length, &unused))
        return false;
    map_put(&printer->scratch, &printer->declared, arena_substring(&printer->scratch, name, length),
            length, 0);
    return true;
}

static void declare_intrinsic(IrPrinter *printer, const Instr *instr, Bytes name,
                              const Arguments *arguments) {
    if (!ir_needs_declaration(printer, name.data, name.size))
        return;
    Text *body = printer->out;
    printer->out = &printer->declarations;
    ir_put(printer, "declare ");
    ir_print_type(printer, ir_result_type(instr));
    text_printf(printer->out, " @%.*s(", (int)name.size, name.data);
    for (uint32_t i = 0; i < arguments->count; i++) {
        ir_put(printer, i ? ", " : "");
        ir_print_type(printer, arguments->items[i].value.type);
    }
    ir_put(printer, ")\n");
    printer->out = body;
}

static void print_call_start(IrPrinter *printer, const Instr *instr, const Function *callee) {
    Param result = {.flags = instr->flags & IR_VALUE_PROMISES};
    if (callee && callee->results.count)
        result.flags |= callee->results.items->flags & (IR_SIGNEXT | IR_ZEROEXT | IR_INREG);
    ir_put(printer, "call ");
    print_flags(printer, instr);
    ir_put(printer, (callee ? callee->flags : instr->flags) & IR_FASTCC ? "fastcc " : "");
    ir_print_attributes(printer, &result);
    ir_print_type(printer, ir_result_type(instr));
}

/* NVVM IR has a name for the block's first barrier alone. */
static bool is_barrier0(const IrPrinter *printer, const Instr *instr) {
    return printer->for_nvvm &&
           ir_op_of(instr) == ir_op("llvm.nvvm.barrier.cta.sync.aligned.all") &&
           ir_sources(instr)->kind == OPERAND_CONSTANT && !ir_sources(instr)->bits;
}

static void print_intrinsic(IrPrinter *printer, const Instr *instr) {
    const IrOp *op = ir_op_of(instr);
    const char *name = printer->llvm < op->since && op->old_name ? op->old_name : op->opcode.name;
    const Type *overloads[IR_OVERLOADS];
    Arguments arguments;
    ir_op_overloads(op, ir_result_type(instr), ir_sources(instr), overloads);
    gather_arguments(printer, instr, &arguments);
    if (is_barrier0(printer, instr)) {
        name = "llvm.nvvm.barrier0";
        arguments.count = 0;
    }
    print_call_start(printer, instr, NULL);
    ir_put(printer, " @");
    size_t start = printer->out->size;
    ir_put(printer, name);
    for (size_t i = 0; i < IR_OVERLOADS && overloads[i]; i++) {
        ir_put(printer, ".");
        print_suffix(printer, overloads[i]);
    }
    declare_intrinsic(printer, instr,
                      (Bytes){printer->out->data + start, printer->out->size - start}, &arguments);
    ir_put(printer, "(");
    for (uint32_t i = 0; i < arguments.count; i++)
        print_argument(printer, &arguments.items[i], i);
    ir_put(printer, ")");
}

static void print_variadic_type(IrPrinter *printer, const Function *callee) {
    ir_put(printer, " (");
    LIST_EACH(param, &callee->params) {
        ir_print_type(printer, param->value.type);
        ir_put(printer, ", ");
    }
    ir_put(printer, "...)");
}

/* A call repeats those of the callee's attributes that change how values are passed. */
static void print_call(IrPrinter *printer, const Instr *instr) {
    const Operand *sources = ir_sources(instr);
    const Function *callee = sources->kind == OPERAND_FUNCTION
                                 ? &printer->module->functions.items[sources->index]
                                 : NULL;
    print_call_start(printer, instr, callee);
    if (callee && callee->flags & IR_VARIADIC)
        print_variadic_type(printer, callee);
    ir_put(printer, " ");
    ir_print_value(printer, sources);
    ir_put(printer, "(");
    for (uint32_t i = 0; i + 1 < ir_source_count(instr); i++) {
        Param argument = {.value = sources[i + 1], .flags = argument_flags(&sources[i + 1])};
        if (callee && i < callee->params.count) {
            const Param *param = &callee->params.items[i];
            argument.flags |= param->flags & ~(IR_VALUE_PROMISES | IR_NOALIAS);
            argument.pointee = param->pointee;
            argument.align = param->pointee ? param->align : 0;
        }
        print_argument(printer, &argument, i);
    }
    ir_put(printer, instr->flags & IR_CONVERGENT ? ") convergent" : ")");
    ir_put(printer, instr->flags & IR_NOINLINE ? " noinline" : "");
}

static void print_operands(IrPrinter *printer, const Instr *instr) {
    static void (*const printers[IR_ACTION_COUNT])(IrPrinter *, const Instr *) = {
        [IR_DO_BINARY] = print_binary,
        [IR_DO_CAST] = print_cast,
        [IR_DO_AGGREGATE] = print_aggregate,
        [IR_DO_ADDRESS] = print_address,
        [IR_DO_ALLOCA] = print_access,
        [IR_DO_LOAD] = print_access,
        [IR_DO_STORE] = print_access,
        [IR_DO_UPDATE] = print_access,
        [IR_DO_COMPARE_SWAP] = print_access,
        [IR_DO_FENCE] = print_fence,
        [IR_DO_PHI] = print_phi,
        [IR_DO_SWITCH] = print_switch,
        [IR_DO_RETURN] = print_return,
    };
    if (printers[ir_op_of(instr)->action])
        printers[ir_op_of(instr)->action](printer, instr);
    else
        print_list(printer, ir_sources(instr), ir_source_count(instr));
}

void ir_print_instr(IrPrinter *printer, const Instr *instr) {
    const IrOp *op = ir_op_of(instr);
    if (instr->result_count) {
        ir_print_value(printer, instr->operands);
        ir_put(printer, " = ");
    }
    if (op->action == IR_DO_OPAQUE) {
        print_opaque(printer, instr);
    } else if (op->action == IR_DO_UNREACHABLE) {
        ir_put(printer, op->opcode.name);
    } else if (op->action == IR_DO_CALL) {
        print_call(printer, instr);
    } else if (ir_op_is_intrinsic(op)) {
        print_intrinsic(printer, instr);
    } else {
        print_opcode(printer, instr);
        print_operands(printer, instr);
    }
    const Operand *range = ir_range(instr);
    if (range) {
        ir_put(printer, ", !range !{");
        print_list(printer, range->items, range->count);
        ir_put(printer, "}");
    }
    if (instr->flags & IR_FPMATH)
        text_printf(printer->out, ", !fpmath !{float %.1f}",
                    instr->choices[IR_CHOICE_HALF_ULPS] / 2.0);
}
