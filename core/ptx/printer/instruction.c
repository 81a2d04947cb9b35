/* Operands and instructions. */
#include <inttypes.h>
#include <string.h>

#include "core/ptx/printer/printer.h"
#include "core/ptx/selector.h"

void ptx_print_type(const PtxPrinter *printer, const Type *type) {
    if (type->kind == TYPE_OPAQUE) {
        text_append(printer->out, type->text);
        return;
    }
    /* Formats such as bf16 exist only in instructions. */
    PtxSuffix suffix = ptx_suffix_of_type(type);
    bool declarable = (suffix && type_is_integer(type)) || suffix == PTX_F16 || suffix == PTX_F32 ||
                      suffix == PTX_F64 || suffix == PTX_F16X2;
    if (!declarable)
        suffix = ptx_suffix_of_type(type_bits(ptx_register_bits(type)));
    text_printf(printer->out, ".%s", ptx_suffix_spelling(suffix));
}

void ptx_print_symbol(const PtxPrinter *printer, const Symbol *symbol, const Param *pointer,
                      const char *name) {
    Text *out = printer->out;
    text_printf(out, ".%s ", space_name(symbol->space));
    if (symbol->flags & PTX_MANAGED)
        text_append(out, ".attribute(.managed) ");
    if (symbol->align)
        text_printf(out, ".align %u ", symbol->align);
    ptx_print_type(printer, ptx_symbol_element(symbol));
    if (pointer && pointer->flags & PTX_POINTER_PARAM) {
        Space space = (Space)(pointer->flags - PTX_POINTER_PARAM);
        text_append(out, " .ptr");
        if (space != SPACE_GENERIC)
            text_printf(out, " .%s", space_name(space));
        if (pointer->align)
            text_printf(out, " .align %u", pointer->align);
    }
    text_printf(out, " %s", name);
    if (symbol->type->kind == TYPE_ARRAY && symbol->type->count)
        text_printf(out, "[%u]", symbol->type->count);
    else if (symbol->type->kind == TYPE_ARRAY)
        text_append(out, "[]");
}

/* Small numbers read best in decimal. */
static void print_constant(Text *out, const Type *type, uint64_t bits) {
    enum { DECIMAL_LIMIT = 4096 };
    int64_t number = type->kind == TYPE_SIGNED ? sign_extend(bits, type->bits) : (int64_t)bits;
    if (type == type_float(FLOAT_F32))
        text_printf(out, "0f%08" PRIX64, bits);
    else if (type == type_float(FLOAT_F64))
        text_printf(out, "0d%016" PRIX64, bits);
    else if (number <= DECIMAL_LIMIT && number >= (type->kind == TYPE_SIGNED ? -DECIMAL_LIMIT : 0))
        text_printf(out, "%" PRId64, number);
    else
        text_printf(out, "0x%" PRIx64, bits);
}

static void print_offset(Text *out, int64_t offset) {
    if (offset)
        text_printf(out, "+%" PRId64, offset);
}

static void print_address_constant(const PtxPrinter *printer, const Operand *operand) {
    Text *out = printer->out;
    if (operand->selector & PTX_ONE_BYTE)
        text_printf(out, "0x%" PRIX64 "(",
                    (uint64_t)UINT8_MAX << 8 * (operand->selector & PTX_BYTE_INDEX));
    text_append(out, operand->selector & PTX_AS_GENERIC ? "generic(" : "");
    text_append(out, operand->kind == OPERAND_SYMBOL ? ptx_symbol_name(printer, operand->index)
                                                     : ptx_function_name(printer, operand->index));
    text_append(out, operand->selector & PTX_AS_GENERIC ? ")" : "");
    print_offset(out, operand->offset);
    text_append(out, operand->selector & PTX_ONE_BYTE ? ")" : "");
}

static void print_variable(const PtxPrinter *printer, const Operand *operand) {
    if (operand->negated) {
        bool is_predicate = printer->function->variables.items[operand->index].type->bits == 1;
        text_append_char(printer->out, is_predicate ? '!' : '-');
    }
    text_append(printer->out, ptx_variable_name(printer, operand->index));
    if (operand->selector)
        ptx_selector_print(operand->selector, printer->out);
}

static void print_items(const PtxPrinter *printer, const Operand *list, const Type *type,
                        const char *open, const char *close) {
    text_append(printer->out, open);
    for (uint32_t i = 0; i < list->count; i++) {
        text_append(printer->out, i ? ", " : "");
        ptx_print_operand(printer, &list->items[i], type);
    }
    text_append(printer->out, close);
}

void ptx_print_operand(const PtxPrinter *printer, const Operand *operand, const Type *type) {
    Text *out = printer->out;
    switch (operand->kind) {
    case OPERAND_VARIABLE: print_variable(printer, operand); break;
    case OPERAND_CONSTANT:
        type = type ? type : operand->type;
        print_constant(out, type, (uint64_t)operand->bits & low_mask(ptx_register_bits(type)));
        break;
    case OPERAND_BLOCK: text_append(out, ptx_block_name(printer, operand->index)); break;
    case OPERAND_SYMBOL:
    case OPERAND_FUNCTION: print_address_constant(printer, operand); break;
    case OPERAND_SPECIAL: text_append(out, ptx_special_name((PtxSpecial)operand->index)); break;
    case OPERAND_LIST: print_items(printer, operand, type, "{", "}"); break;
    case OPERAND_ADDRESS:
        print_items(printer, operand, NULL, "[", "");
        print_offset(out, operand->offset);
        text_append_char(out, ']');
        break;
    case OPERAND_TEXT: text_append(out, operand->text); break;
    case OPERAND_NONE: text_append_char(out, '_'); break;
    default: print_constant(out, type ? type : type_bits(32), 0); break;
    }
}

static void print_prototype_list(const PtxPrinter *printer, const Operand *list) {
    for (uint32_t i = 0; i < list->count; i++) {
        const Operand *item = &list->items[i];
        text_append(printer->out, i ? ", " : "(");
        if (item->kind == OPERAND_SYMBOL) {
            ptx_print_symbol(printer, &printer->module->symbols.items[item->index], NULL, "_");
        } else {
            text_append(printer->out, ".reg ");
            ptx_print_type(printer, item->kind == OPERAND_VARIABLE
                                        ? printer->function->variables.items[item->index].type
                                        : item->type);
            text_append(printer->out, " _");
        }
    }
    text_append(printer->out, list->count ? ")" : "");
}

#define SIDE_LABEL "$$list%u"

static bool is_indirect_call(const Instr *instr) {
    return ptx_op_action(ptx_op_of(instr)) == PTX_DO_CALL &&
           instr->operands[1].kind == OPERAND_VARIABLE;
}

/* brx.idx and an indirect call refer to a directive, which goes before them. */
static void print_side_directive(PtxPrinter *printer, const Instr *instr) {
    const char *after = printer->block_names ? ";\n    " : "; ";
    if (ptx_op_action(ptx_op_of(instr)) == PTX_DO_BRANCH_INDEXED) {
        text_printf(printer->out, SIDE_LABEL ": ", ++printer->side_labels);
        print_items(printer, &instr->operands[1], NULL, ".branchtargets ", after);
    } else if (is_indirect_call(instr)) {
        text_printf(printer->out, SIDE_LABEL ": .callprototype ", ++printer->side_labels);
        print_prototype_list(printer, &instr->operands[0]);
        text_append(printer->out, " _ ");
        print_prototype_list(printer, &instr->operands[2]);
        text_append(printer->out, after);
    }
}

static void print_call(const PtxPrinter *printer, const Instr *instr) {
    text_append_char(printer->out, ' ');
    if (instr->operands[0].count)
        print_items(printer, &instr->operands[0], NULL, "(", "), ");
    ptx_print_operand(printer, &instr->operands[1], NULL);
    print_items(printer, &instr->operands[2], NULL, ", (", ")");
    if (is_indirect_call(instr))
        text_printf(printer->out, ", " SIDE_LABEL, printer->side_labels);
}

static void print_operands(const PtxPrinter *printer, const Instr *instr) {
    for (uint32_t i = 0; i < instr->operand_count; i++) {
        const Operand *operand = &instr->operands[i];
        text_append(printer->out, i == 0 ? " " : i < instr->result_count ? "|" : ", ");
        if (operand->kind == OPERAND_VARIABLE)
            print_variable(printer, operand);
        else if (ptx_op_action(ptx_op_of(instr)) == PTX_DO_BRANCH_INDEXED &&
                 operand->kind == OPERAND_LIST)
            text_printf(printer->out, SIDE_LABEL, printer->side_labels);
        else
            ptx_print_operand(printer, operand, ptx_operand(instr, i).type);
    }
}

static void print_unknown(const PtxPrinter *printer, const Instr *instr) {
    const char *text = instr->text;
    for (uint32_t i = 0; i < instr->operand_count && strchr(text, PTX_HOLE); i++) {
        const char *hole = strchr(text, PTX_HOLE);
        text_append_bytes(printer->out, text, (size_t)(hole - text));
        ptx_print_operand(printer, &instr->operands[i], NULL);
        text = hole + 1;
    }
    text_append(printer->out, text);
}

void ptx_print_instr(PtxPrinter *printer, const Instr *instr) {
    Text *out = printer->out;
    print_side_directive(printer, instr);
    if (instr->guard.kind != OPERAND_NONE) {
        text_append_char(out, '@');
        ptx_print_operand(printer, &instr->guard, NULL);
        text_append_char(out, ' ');
    }
    if (instr->text) {
        print_unknown(printer, instr);
    } else {
        text_append(out, instr->opcode->name);
        for (const uint8_t *suffix = instr->choices; *suffix; suffix++) {
            text_append_char(out, '.');
            text_append(out, ptx_suffix_spelling((PtxSuffix)*suffix));
        }
        if (ptx_op_action(ptx_op_of(instr)) == PTX_DO_CALL)
            print_call(printer, instr);
        else
            print_operands(printer, instr);
    }
    text_append_char(out, ptx_op_of(instr) == &ptx_label_op ? ':' : ';');
}
