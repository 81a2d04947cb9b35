/* The operands of a form: its row's shape, worked out for the form's types. */
#include "core/ptx/rows/rows.h"

const PtxShape ptx_d_a = {{RESULT(FIRST), SOURCE(FIRST)}};
const PtxShape ptx_d_a_b = {{RESULT(FIRST), SOURCE(FIRST), SOURCE(FIRST)}};
const PtxShape ptx_d_a_b_c = {{RESULT(FIRST), SOURCE(FIRST), SOURCE(FIRST), SOURCE(FIRST)}};

uint32_t ptx_operand_count(const Instr *form) {
    const OperandRule *rules = ptx_op_of(form)->shape->operands;
    uint32_t count = 0;
    while (rules[count].role)
        count++;
    return count;
}

static const Type *doubled(const Type *type) {
    return type->kind == TYPE_SIGNED ? type_signed(2 * type->bits) : type_unsigned(2 * type->bits);
}

static const Type *type_by_rule(const Instr *form, TypeRule rule) {
    switch (rule) {
    case PRODUCT: return ptx_has(form, PTX_WIDE) ? doubled(form->types[0]) : form->types[0];
    case PRED: return type_bits(1);
    case B32: return type_bits(32);
    case U32: return type_unsigned(32);
    case S32: return type_signed(32);
    case B64: return type_bits(64);
    case F32: return type_float(FLOAT_F32);
    default: return form->types[rule];
    }
}

/* A warp shares the elements equally, and each lane packs its share into registers. */
static void set_fragment(PtxOperand *operand, uint32_t elements) {
    uint32_t per_register = MAX_OF(32 / operand->type->bits, 1);
    operand->items = elements / PTX_WARP_SIZE / per_register;
    if (per_register > 1)
        operand->type = type_vector(operand->type, per_register);
}

static void apply_list_rule(const Instr *form, ListRule rule, PtxOperand *operand) {
    switch (rule) {
    case NO_LIST: break;
    case VECTOR:
        operand->items = ptx_choice(form, PTX_V2, PTX_X4) ? ptx_vector_length(form) : 0;
        break;
    case HALVES:
    case QUARTERS:
        operand->items = rule == HALVES ? 2 : 4;
        operand->type = type_bits(operand->type->bits / operand->items);
        break;
    case MATRIX_A:
        set_fragment(operand, ptx_matrix_shape(form).rows * ptx_matrix_shape(form).depth);
        break;
    case MATRIX_B: set_fragment(operand, ptx_matrix_shape(form).depth * MATRIX_COLUMNS); break;
    case MATRIX_C: set_fragment(operand, ptx_matrix_shape(form).rows * MATRIX_COLUMNS); break;
    }
}

static bool has_literals(const Type *type) {
    if (type->kind == TYPE_FLOAT)
        return type->format == FLOAT_F32 || type->format == FLOAT_F64;
    return type_is_integer(type) && type->bits <= 64;
}

PtxOperand ptx_operand(const Instr *form, uint32_t index) {
    const OperandRule *rule = &ptx_op_of(form)->shape->operands[index];
    PtxOperand operand = {
        .role = rule->role,
        .type = type_by_rule(form, rule->type),
        .may_be_negated = rule->may_be_negated,
        .select = rule->select,
        .domain = rule->domain,
        .low = rule->low,
        .high = rule->high,
    };
    if (!operand.type)
        return operand;
    apply_list_rule(form, rule->list, &operand);
    operand.bits = ptx_register_bits(operand.type);
    operand.may_be_wider = rule->may_be_wider && type_is_integer(operand.type) && operand.bits < 64;
    operand.may_be_named = rule->may_be_named && type_is_integer(operand.type);
    if (operand.role == PTX_SOURCE && !has_literals(operand.type))
        operand.role = PTX_REGISTER;
    if (operand.domain == PTX_SMALL_WHOLE && type_is_integer(type_scalar(operand.type)))
        operand.domain = PTX_ANY_VALUE;
    return operand;
}
