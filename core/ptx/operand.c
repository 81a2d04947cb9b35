/* The operands of a form: its row's shape, worked out for the form's types. */
#include "core/ptx/eval.h"
#include "core/ptx/shape.h"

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

MatrixShape ptx_matrix_shape(const Instr *instr) {
    static const MatrixShape shapes[PTX_M16N8K64 + 1] = {
        [PTX_M8N8K4] = {8, 4},     [PTX_M8N8K16] = {8, 16},   [PTX_M8N8K32] = {8, 32},
        [PTX_M16N8K4] = {16, 4},   [PTX_M16N8K8] = {16, 8},   [PTX_M16N8K16] = {16, 16},
        [PTX_M16N8K32] = {16, 32}, [PTX_M16N8K64] = {16, 64},
    };
    return shapes[ptx_choice(instr, PTX_M8N8K4, PTX_M16N8K64)];
}

typedef struct ListShape {
    const Type *item;
    uint32_t count;
} ListShape;

/* A warp shares the elements equally, and each lane packs its share into registers. */
static ListShape fragment(const Type *type, uint32_t elements) {
    uint32_t per_register = MAX_OF(32 / type->bits, 1);
    return (ListShape){per_register > 1 ? type_vector(type, per_register) : type,
                       elements / PTX_WARP_SIZE / per_register};
}

static ListShape list_by_rule(const Instr *form, ListRule rule, const Type *type) {
    switch (rule) {
    case VECTOR:
        return (ListShape){type, ptx_choice(form, PTX_V2, PTX_X4) ? ptx_vector_length(form) : 0};
    case HALVES: return (ListShape){type_bits(type->bits / 2), 2};
    case QUARTERS: return (ListShape){type_bits(type->bits / 4), 4};
    case MATRIX_A:
        return fragment(type, ptx_matrix_shape(form).rows * ptx_matrix_shape(form).depth);
    case MATRIX_B: return fragment(type, ptx_matrix_shape(form).depth * MATRIX_COLUMNS);
    case MATRIX_C: return fragment(type, ptx_matrix_shape(form).rows * MATRIX_COLUMNS);
    default: return (ListShape){type};
    }
}

static bool has_literals(const Type *type) {
    if (type->kind == TYPE_FLOAT)
        return type->format == FLOAT_F32 || type->format == FLOAT_F64;
    return type_is_integer(type) && type->bits <= 64;
}

PtxOperand ptx_operand(const Instr *form, uint32_t index) {
    const OperandRule *rule = &ptx_op_of(form)->shape->operands[index];
    if (rule->role > PTX_ADDRESS)
        return (PtxOperand){rule->role};
    ListShape list = list_by_rule(form, rule->list, type_by_rule(form, rule->type));
    const Type *type = list.item;
    bool always_exact = rule->domain == PTX_SMALL_WHOLE && type_is_integer(type_scalar(type));
    return (PtxOperand){
        .role = rule->role == PTX_SOURCE && !has_literals(type) ? PTX_REGISTER : rule->role,
        .type = type,
        .bits = ptx_register_bits(type),
        .items = list.count,
        .may_be_wider = rule->may_be_wider && type_is_integer(type) && type->bits < 64,
        .may_be_negated = rule->may_be_negated,
        .may_be_named = rule->may_be_named && type_is_integer(type),
        .select = rule->select,
        .domain = always_exact ? PTX_ANY_VALUE : rule->domain,
        .low = rule->low,
        .high = rule->high,
    };
}
