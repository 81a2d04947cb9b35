#include "generator/ptx/operands.h"

#include "generator/ptx/floats.h"

enum { MAX_GROUPS = 64, BITS_24 = 24 };

/* Operands that a random number would nearly always put out of their interesting range. */
typedef enum SourceKind { SOURCE_NUMBER, SOURCE_POSITION, SOURCE_SELECTOR, SOURCE_STEP } SourceKind;

static SourceKind source_kind(const Instr *form, uint32_t index) {
    static const struct {
        const char *name;
        uint32_t first; /* it holds from this operand on */
        SourceKind kind;
    } special[] = {
        {"shl", 2, SOURCE_POSITION},   {"shr", 2, SOURCE_POSITION},  {"shf", 3, SOURCE_POSITION},
        {"bfe", 2, SOURCE_POSITION},   {"bfi", 3, SOURCE_POSITION},  {"bmsk", 1, SOURCE_POSITION},
        {"szext", 2, SOURCE_POSITION}, {"prmt", 3, SOURCE_SELECTOR}, {"fns", 3, SOURCE_STEP},
    };
    if (ptx_op_of(form)->family != PTX_FAMILY_BIT)
        return SOURCE_NUMBER;
    for (uint32_t i = 0; i < COUNT_OF(special); i++)
        if (index >= special[i].first && string_equal(special[i].name, form->opcode->name))
            return special[i].kind;
    return SOURCE_NUMBER;
}

static Operand masked(Generator *gen, Operand value, uint64_t mask) {
    uint32_t bits = value.type->bits;
    return EMIT_VALUE(gen, "and.b#", bits, value, constant_bits(bits, mask));
}

static Operand draw_position(Generator *gen, uint32_t width, const PtxOperand *spec) {
    uint32_t highest = spec->domain == PTX_IN_RANGE ? spec->high : UINT32_MAX;
    if (chance(gen, gen_policy.ptx.constant_position)) {
        uint32_t position = edge_position(gen, width);
        if (chance(gen, gen_policy.ptx.position_beyond_width))
            position = chance(gen, 50) ? position + width : (uint32_t)edge_integer(gen, 32);
        return word(position & highest);
    }
    const uint32_t masks[] = {7, width - 1, width - 1, 2 * width - 1, highest};
    uint32_t mask = RANDOM_PICK(gen->random, masks) & highest;
    Operand position = pool_integer(gen, 32);
    return mask == UINT32_MAX ? position : masked(gen, position, mask);
}

/* Each nibble picks a byte, or with its top bit that byte's sign. */
static Operand draw_byte_selector(Generator *gen) {
    if (chance(gen, 20))
        return pool_integer(gen, 32);
    uint32_t selector = 0, byte = random_below(gen->random, 8);
    for (uint32_t nibble = 0; nibble < 4; nibble++) {
        byte = chance(gen, 40) ? random_below(gen->random, 8) : (byte + chance(gen, 70)) % 8;
        selector |= (chance(gen, 15) ? byte | 8 : byte) << (4 * nibble);
    }
    return word(selector);
}

/* One bit set keeps it from 0, and one bit clear from -1. */
static Operand draw_divisor(Generator *gen, uint32_t bits) {
    uint64_t set = UINT64_C(1) << random_below(gen->random, 3), clear = UINT64_C(8)
                                                                        << chance(gen, 50);
    if (chance(gen, gen_policy.ptx.constant_divisor)) {
        uint64_t divisor = edge_integer(gen, bits);
        return constant_bits(bits,
                             divisor == 0 || divisor == low_mask(bits) ? clear - set : divisor);
    }
    uint64_t kept = low_mask(chance(gen, 50) ? bits : 8 + edge_position(gen, bits - 8));
    Operand divisor = masked(gen, pool_integer(gen, bits), kept & ~clear);
    return EMIT_VALUE(gen, "or.b#", bits, divisor, constant_bits(bits, set));
}

static Operand avoiding_least(Generator *gen, Operand value) {
    uint32_t bits = value.type->bits;
    uint64_t least = UINT64_C(1) << (bits - 1);
    if (value.kind == OPERAND_CONSTANT)
        return constant_bits(bits, (uint64_t)value.bits + (value.bits == least));
    switch (random_below(gen->random, 3)) {
    case 0: return EMIT_VALUE(gen, "max.s#", bits, value, constant_bits(bits, least + 1));
    case 1: return EMIT_VALUE(gen, "shr.s#", bits, value, word(1 + edge_position(gen, bits - 1)));
    default: return EMIT_VALUE(gen, "or.b#", bits, value, constant_bits(bits, 1));
    }
}

static Operand draw_24_bits(Generator *gen, bool is_signed) {
    Operand value = pool_operand(gen, 32);
    if (value.kind == OPERAND_CONSTANT)
        return word(is_signed ? (uint64_t)sign_extend((uint64_t)value.bits, BITS_24)
                              : (uint64_t)value.bits & low_mask(BITS_24));
    uint32_t length = chance(gen, 70) ? BITS_24 : 1 + edge_position(gen, BITS_24 - 1);
    if (is_signed)
        return EMIT_VALUE(gen, "bfe.s32", 32, value, word(0), word(length));
    return chance(gen, 50) ? masked(gen, value, low_mask(length))
                           : EMIT_VALUE(gen, "shr.u32", 32, value, word(32 - length));
}

static Operand draw_in_range(Generator *gen, const PtxOperand *spec) {
    if (spec->role == PTX_IMMEDIATE || chance(gen, 50))
        return constant_bits(spec->bits, random_between(gen->random, spec->low, spec->high));
    return masked(gen, pool_integer(gen, spec->bits), spec->high);
}

/* Bytes live in wider registers where they may, as in a compiler's output. */
static uint32_t register_bits(Generator *gen, const Instr *form, const PtxOperand *spec) {
    if (!spec->may_be_wider || spec->bits >= 32 ||
        (ptx_has(form, PTX_BF16) && !may_generate(gen, CONSTRUCT_WIDENED_BF16_CONVERT)))
        return spec->bits;
    return has_feature(gen, FEATURE_NARROW) && chance(gen, 50) ? 16 : 32;
}

static Operand draw_number(Generator *gen, const PtxOperand *spec, uint32_t bits, bool is_first) {
    if (bits < 16)
        return emit_resize(gen, pool_integer(gen, 32), bits, false);
    /* With a constant in front, an instruction too often folds away whole. */
    if (spec->role == PTX_REGISTER || (is_first && chance(gen, gen_policy.ptx.variable_first)))
        return pool_integer(gen, bits);
    Operand value = pool_operand(gen, bits);
    bool is_constant = value.kind == OPERAND_CONSTANT;
    return is_constant && (bits > 64 || bits != spec->bits) ? in_register(gen, value) : value;
}

static Operand draw_integer(Generator *gen, const Instr *form, uint32_t index,
                            const PtxOperand *spec, uint32_t bits) {
    switch (source_kind(form, index)) {
    case SOURCE_POSITION: return draw_position(gen, form->types[0]->bits, spec);
    case SOURCE_SELECTOR: return draw_byte_selector(gen);
    case SOURCE_STEP: return word((uint64_t)random_below(gen->random, 9) - 4);
    case SOURCE_NUMBER: break;
    }
    if (spec->role == PTX_IMMEDIATE || spec->domain == PTX_IN_RANGE)
        return draw_in_range(gen, spec);
    if (spec->domain == PTX_DIVISOR)
        return draw_divisor(gen, bits);
    if (spec->domain == PTX_FITS_24)
        return draw_24_bits(gen, spec->type->kind == TYPE_SIGNED);
    Operand value = draw_number(gen, spec, bits, index == form->result_count);
    return spec->domain == PTX_NOT_LEAST ? avoiding_least(gen, value) : value;
}

static Operand draw_item(Generator *gen, const Instr *form, uint32_t index, const PtxOperand *spec,
                         uint32_t bits) {
    Operand value;
    if (spec->bits == 1)
        value = pool_condition(gen);
    else if (is_float(spec->type))
        value = float_source(gen, form, spec);
    else
        value = draw_integer(gen, form, index, spec, bits);
    if (spec->role == PTX_REGISTER || spec->items)
        value = in_register(gen, value);
    value.negated = spec->may_be_negated && value.kind == OPERAND_VARIABLE &&
                    chance(gen, gen_policy.ptx.negated);
    return value;
}

static Operand new_result(Generator *gen, uint32_t bits, bool is_guarded) {
    if (!is_guarded)
        return new_register(gen, bits);
    Operand before = bits == 1 ? pool_condition(gen) : pool_operand(gen, MAX_OF(bits, 16));
    Operand result = new_register(gen, bits);
    emit_move(gen, result, before);
    return result;
}

static Operand draw_operand(Generator *gen, const PartialInstr *partial, uint32_t index) {
    PtxOperand spec = ptx_operand(&partial->form, index);
    uint32_t bits = register_bits(gen, &partial->form, &spec);
    Operand items[MAX_ITEMS];
    for (uint32_t i = 0; i < MAX_OF(spec.items, 1); i++)
        items[i] = spec.role == PTX_RESULT
                       ? new_result(gen, bits, partial->guard.kind != OPERAND_NONE)
                       : draw_item(gen, &partial->form, index, &spec, bits);
    if (spec.items)
        return operand_list(gen->arena, NULL, items, spec.items);
    if (spec.select != PTX_SELECT_NOTHING && items[0].kind == OPERAND_VARIABLE)
        items[0].selector = ptx_selector_draw(spec.select, gen->random);
    return items[0];
}

void partial_emit(Generator *gen, PartialInstr *partial) {
    uint32_t count = ptx_operand_count(&partial->form), results = partial->form.result_count;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t index = (i + results) % count; /* sources first */
        if (partial->operands[index].kind == OPERAND_NONE)
            partial->operands[index] = draw_operand(gen, partial, index);
    }
    Instr instr = ptx_build_form(gen->arena, &partial->form, partial->operands);
    instr.guard = partial->guard;
    instr_append(gen, instr);
}

static void add_result(Generator *gen, const Instr *form, const PtxOperand *spec, Operand item) {
    item.selector = 0;
    if (is_float(spec->type))
        float_result(gen, form, spec, item);
    else
        pool_add(gen, item.type->bits == 8 ? emit_resize(gen, item, 32, chance(gen, 50)) : item);
}

void partial_add_results(Generator *gen, const PartialInstr *partial) {
    for (uint32_t index = 0; index < partial->form.result_count; index++) {
        PtxOperand spec = ptx_operand(&partial->form, index);
        const Operand *result = &partial->operands[index];
        for (uint32_t i = 0; i < MAX_OF(spec.items, 1); i++)
            add_result(gen, &partial->form, &spec, spec.items ? result->items[i] : *result);
    }
}

void partial_add_exact_result(Generator *gen, const PartialInstr *partial) {
    const Operand *result = &partial->operands[0];
    bool is_list = result->kind == OPERAND_LIST;
    for (uint32_t i = 0; i < (is_list ? result->count : 1); i++)
        pool_add(gen, is_list ? result->items[i] : *result);
}

void partial_complete(Generator *gen, PartialInstr *partial) {
    partial_emit(gen, partial);
    partial_add_results(gen, partial);
}

Operand draw_guard(Generator *gen) {
    if (!chance(gen, gen_policy.ptx.guarded * gen->mix.weights[FEATURE_PREDICATION]))
        return (Operand){0};
    note_feature(gen, FEATURE_PREDICATION);
    Operand guard = pool_condition(gen);
    guard.negated = chance(gen, gen_policy.ptx.negated);
    return guard;
}

const Group *draw_group(Generator *gen, const GroupList *groups) {
    static const uint32_t biases[] = {1, 4, 4, 16};
    uint32_t weights[MAX_GROUPS], count = MIN_OF(groups->count, MAX_GROUPS);
    uint64_t opcode_bias = random_mix(ptx_state(gen)->opcode_bias, groups->count);
    for (uint32_t i = 0; i < count; i++)
        weights[i] = groups->items[i].weight * biases[bit_field(opcode_bias, 2 * i % 64, 2)];
    return &groups->items[random_weighted(gen->random, weights, count)];
}

static uint32_t suffix_count(const Instr *form) {
    uint32_t count = 0;
    while (form->choices[count])
        count++;
    return count;
}

Instr draw_form(Generator *gen, const Group *group) {
    Instr forms[2];
    uint32_t count = chance(gen, 50) ? 2 : 1;
    for (uint32_t i = 0; i < count; i++) {
        const PtxOp *row = group->rows.items[random_below(gen->random, group->rows.count)];
        forms[i] = catalogue_draw_form(ptx_state(gen)->catalogue, row, gen->random);
    }
    return forms[count == 2 && suffix_count(&forms[1]) < suffix_count(&forms[0])];
}
