/* Integer arithmetic: plain, packed, and with a carry. */
#include "core/ptx/ops/ops.h"

static const PtxShape multiply = {{RESULT(PRODUCT), SOURCE(FIRST), SOURCE(FIRST)}};
static const PtxShape multiply_add = {
    {RESULT(PRODUCT), SOURCE(FIRST), SOURCE(FIRST), SOURCE(PRODUCT)}};
#define FACTOR_24 SOURCE(FIRST, .domain = PTX_FITS_24)
static const PtxShape multiply_24 = {{RESULT(FIRST), FACTOR_24, FACTOR_24}};
static const PtxShape multiply_add_24 = {{RESULT(FIRST), FACTOR_24, FACTOR_24, SOURCE(FIRST)}};
static const PtxShape divide = {
    {RESULT(FIRST), SOURCE(FIRST), SOURCE(FIRST, .domain = PTX_DIVISOR)}};
static const PtxShape absolute = {{RESULT(FIRST), SOURCE(FIRST, .domain = PTX_NOT_LEAST)}};
static const PtxShape dot_product = {{RESULT(B32), SOURCE(FIRST), SOURCE(SECOND), SOURCE(B32)}};
static const PtxShape d_a_b_carry = {{RESULT(FIRST), SOURCE(FIRST), SOURCE(FIRST)},
                                     .effects = EFFECT_READS_CARRY};
static const PtxShape d_a_b_c_carry = {{RESULT(FIRST), SOURCE(FIRST), SOURCE(FIRST), SOURCE(FIRST)},
                                       .effects = EFFECT_READS_CARRY};

static Value saturated(const PtxStep *step, Int128 number) {
    return ptx_result(step, saturate(number, step->width, true));
}

static Value within(const PtxStep *step, Bounds bounds) {
    return ptx_within(step, &bounds, encoding_of_integer(step->width, true));
}

/* a + b, either of which may be an address. */
static Value sum(const PtxStep *step, Value a, Value b) {
    if (!value_is_known(a) || !value_is_known(b))
        return ptx_low_bits_result(step, a.bits + b.bits);
    Value result = value_exact((a.bits + b.bits) & low_mask(step->width));
    result.object = a.object || b.object ? ptx_add_objects(a.object, b.object) : NO_OBJECT;
    return result;
}

static Value negative(Value value) {
    value.bits = -value.bits;
    value.bounded = NULL;
    value.object = ptx_negate_object(value.object);
    return value;
}

static Value eval_add(PtxStep *step) {
    if (step->exact)
        return ptx_result(step, source_bits(step, 0) + source_bits(step, 1));
    Value a = step->sources[0], b = step->sources[1];
    Bounds in[2];
    if (ptx_integer_bounds(step, 2, step->width, in)) {
        /* Compilers pack with a sum too. */
        if ((a.bits | ~a.known) & (b.bits | ~b.known))
            return within(step, bounds_add(&in[0], &in[1]));
        Value both = ptx_partly_known(step, a.bits | b.bits, a.known & b.known);
        both.bounded = fields_of_logic(both, a, b, false);
        return both;
    }
    return sum(step, step->originals[0], step->originals[1]);
}

static Value eval_sub(PtxStep *step) {
    Bounds in[2];
    if (!step->exact && ptx_integer_bounds(step, 2, step->width, in))
        return within(step, bounds_subtract(&in[0], &in[1]));
    return sum(step, step->originals[0], negative(step->originals[1]));
}

static Value eval_neg(PtxStep *step) {
    Bounds zero = bounds_exact(0, step->width), in;
    if (ptx_integer_bounds(step, 1, step->width, &in))
        return within(step, bounds_subtract(&zero, &in));
    return sum(step, value_exact(0), negative(step->originals[0]));
}

static Value eval_add_sat(PtxStep *step) {
    return saturated(step, source_number(step, 0) + source_number(step, 1));
}

static Value eval_sub_sat(PtxStep *step) {
    return saturated(step, source_number(step, 0) - source_number(step, 1));
}

static Int128 magnitude(Int128 number) {
    return number < 0 ? -number : number;
}

static bool is_least(const PtxStep *step, Int128 number) {
    return number == -((Int128)1 << (step->width - 1));
}

static Value absolute_value(const void *context, const uint64_t *in) {
    const PtxStep *step = context;
    return value_exact((uint64_t)magnitude(ptx_integer(step->type, *in)) & low_mask(step->width));
}

/* The manual has no result for the least number, and ptxas takes every result to be positive. */
static Value eval_abs(PtxStep *step) {
    Bounds in;
    if (ptx_integer_bounds(step, 1, step->width, &in) &&
        !bounds_contain(&in, UINT64_C(1) << (step->width - 1)))
        return ptx_apply(step, absolute_value, step, &in, 1, ptx_encoding(step->type));
    if (is_least(step, source_number(step, 0)) && !step->wraps_abs)
        return ptx_unknown(step);
    return ptx_result(step, (uint64_t)magnitude(source_number(step, 0)));
}

static Value eval_sad(PtxStep *step) {
    Int128 distance = magnitude(source_number(step, 0) - source_number(step, 1));
    return ptx_result(step, (uint64_t)distance + source_bits(step, 2));
}

/* The part of a * b that .lo, .hi or .wide names. */
static uint64_t product(const PtxStep *step) {
    Uint128 whole = (Uint128)source_number(step, 0) * (Uint128)source_number(step, 1);
    return (uint64_t)(step_has(step, PTX_HI) ? whole >> step->type->bits : whole) &
           low_mask(step->width);
}

/* Low zeros in one factor move the other's unknown bits up, perhaps out of the product. */
static unsigned lowest_unknown_bit(Value factor, Value other) {
    return count_trailing_zeros(~factor.known, 64) +
           count_trailing_zeros(other.bits | ~other.known, 64);
}

/* a * b + addend, for .lo and .wide. */
static Value low_product(const PtxStep *step, Value addend) {
    Bounds in[2], third;
    if (ptx_integer_bounds(step, 2, step->type->bits, in) &&
        value_integer_bounds(addend, step->width, &third)) {
        for (unsigned i = 0; i < 2; i++)
            in[i] = bounds_extend(&in[i], step->width, step->type->kind == TYPE_SIGNED);
        Bounds whole = bounds_multiply(&in[0], &in[1]);
        return within(step, bounds_add(&whole, &third));
    }
    Value a = step->sources[0], b = step->sources[1];
    unsigned known = MIN_OF(lowest_unknown_bit(a, b), lowest_unknown_bit(b, a));
    known = MIN_OF(known, count_trailing_zeros(~addend.known, 64));
    return ptx_partly_known(step, product(step) + addend.bits, low_mask(known));
}

static Value eval_mul(PtxStep *step) {
    return step->exact || step_has(step, PTX_HI) ? ptx_result(step, product(step))
                                                 : low_product(step, value_exact(0));
}

static Value eval_mad(PtxStep *step) {
    if (value_is_known(step->sources[0]) && value_is_known(step->sources[1]) &&
        !step->sources[2].bounded)
        return sum(step, value_exact(product(step)), step->originals[2]);
    return step_has(step, PTX_HI) ? ptx_unknown(step) : low_product(step, step->sources[2]);
}

static Value eval_mad_sat(PtxStep *step) {
    return saturated(step, ptx_integer(step->type, product(step)) + source_number(step, 2));
}

static bool fits_24_bits(const Type *type, Int128 number) {
    enum { FACTOR_BITS = 24 };
    uint64_t low = (uint64_t)number & low_mask(FACTOR_BITS);
    return number == (type->kind == TYPE_SIGNED ? sign_extend(low, FACTOR_BITS) : (int64_t)low);
}

/* mul24 and mad24. */
static Value eval_multiply_24(PtxStep *step) {
    enum { HIGH_PART_AT = 16 };
    Int128 a = source_number(step, 0), b = source_number(step, 1);
    if (!fits_24_bits(step->type, a) || !fits_24_bits(step->type, b))
        return ptx_unknown(step);
    uint64_t part = (uint64_t)(a * b) >> (step_has(step, PTX_HI) ? HIGH_PART_AT : 0);
    Int128 total =
        ptx_integer(step->type, part) + (step->source_count > 2 ? source_number(step, 2) : 0);
    return step_has(step, PTX_SAT) ? saturated(step, total) : ptx_result(step, (uint64_t)total);
}

static bool can_divide(const PtxStep *step) {
    Int128 divisor = source_number(step, 1);
    return divisor != 0 && !(divisor == -1 && is_least(step, source_number(step, 0)));
}

static Value eval_div(PtxStep *step) {
    if (!can_divide(step))
        return ptx_unknown(step);
    return ptx_result(step, (uint64_t)(source_number(step, 0) / source_number(step, 1)));
}

static Value eval_rem(PtxStep *step) {
    if (!can_divide(step))
        return ptx_unknown(step);
    return ptx_result(step, (uint64_t)(source_number(step, 0) % source_number(step, 1)));
}

typedef Int128 LaneRule(Int128 a, Int128 b);

static Int128 lane_sum(Int128 a, Int128 b) {
    return a + b;
}

static Int128 lane_min(Int128 a, Int128 b) {
    return MIN_OF(a, b);
}

static Int128 lane_max(Int128 a, Int128 b) {
    return MAX_OF(a, b);
}

/* A plain integer is one lane. */
static Value each_lane(const PtxStep *step, LaneRule *rule) {
    const Type *lane = type_scalar(step->type);
    uint64_t bits = 0, known = 0, mask = low_mask(lane->bits);
    for (unsigned at = 0; at < step->width; at += lane->bits) {
        Int128 number = rule(ptx_integer(lane, source_bits(step, 0) >> at),
                             ptx_integer(lane, source_bits(step, 1) >> at));
        if (number >= 0 || !step_has(step, PTX_RELU))
            bits |= ((uint64_t)number & mask) << at;
        if (((step->sources[0].known & step->sources[1].known) >> at & mask) == mask)
            known |= mask << at;
    }
    return ptx_partly_known(step, bits, known);
}

static Value eval_add_packed(PtxStep *step) {
    return each_lane(step, lane_sum);
}

static Value extreme(const PtxStep *step, bool greater) {
    Bounds in[2];
    if (step->exact || step->type->kind == TYPE_VECTOR || step_has(step, PTX_RELU) ||
        !ptx_integer_bounds(step, 2, step->width, in))
        return each_lane(step, greater ? lane_max : lane_min);
    return ptx_bounded_extreme(step, in, greater);
}

static Value eval_min(PtxStep *step) {
    return extreme(step, false);
}

static Value eval_max(PtxStep *step) {
    return extreme(step, true);
}

static int64_t part_of(const PtxStep *step, unsigned source, unsigned index, unsigned width) {
    uint64_t part = bit_field(source_bits(step, source), index * width, width);
    return step->instr->types[source]->kind == TYPE_SIGNED ? sign_extend(part, width)
                                                           : (int64_t)part;
}

static Value dot(const PtxStep *step, unsigned terms, unsigned first_byte) {
    uint64_t total = source_bits(step, 2);
    for (unsigned i = 0; i < terms; i++)
        total += (uint64_t)(part_of(step, 0, i, 32 / terms) * part_of(step, 1, first_byte + i, 8));
    /* nvcc leaves the two bytes that dp2a does not read unwritten. */
    uint64_t read = low_mask(8 * terms) << 8 * first_byte;
    bool is_known = value_is_known(step->sources[0]) && (step->sources[1].known & read) == read &&
                    value_is_known(step->sources[2]);
    return is_known ? value_exact(total & low_mask(step->width)) : ptx_unknown(step);
}

static Value eval_dp4a(PtxStep *step) {
    return dot(step, 4, 0);
}

static Value eval_dp2a(PtxStep *step) {
    return dot(step, 2, step_has(step, PTX_HI) ? 2 : 0);
}

/* ptxas keeps a borrow inverted, so a flag from the other kind of chain is not specified. */
static Value with_carry(PtxStep *step, uint64_t a, uint64_t b, bool subtracts) {
    Value in = value_exact(0);
    if (ptx_op_of(step->instr)->shape->effects & EFFECT_READS_CARRY)
        in = step->carry->is_borrow == subtracts ? step->carry->bit : (Value){0};
    Uint128 total = subtracts ? (Uint128)a - b - in.bits : (Uint128)a + b + in.bits;
    Value result = value_is_known(in) ? ptx_result(step, (uint64_t)total) : ptx_unknown(step);
    if (step_has(step, PTX_CC)) {
        Value out = value_is_known(result) ? value_exact((uint64_t)(total >> step->width) & 1)
                                           : ptx_slice(result, 0, 1);
        *step->carry = (PtxCarry){out, subtracts};
    }
    return result;
}

static Value eval_addc(PtxStep *step) {
    return with_carry(step, source_bits(step, 0), source_bits(step, 1), false);
}

static Value eval_subc(PtxStep *step) {
    return with_carry(step, source_bits(step, 0), source_bits(step, 1), true);
}

static Value eval_madc(PtxStep *step) {
    return with_carry(step, product(step), source_bits(step, 2), false);
}

#define LONG_INTS "s32|u32|s64|u64"

const PtxOp ptx_integer_ops[] = {
    ROW("add", INTS, ptx_d_a_b, INTEGER, eval_add),
    ROW("sub", INTS, ptx_d_a_b, INTEGER, eval_sub),
    ROW("add", "sat s32", ptx_d_a_b, INTEGER, eval_add_sat),
    ROW("sub", "sat s32", ptx_d_a_b, INTEGER, eval_sub_sat),
    ROW("neg", SIGNED, ptx_d_a, INTEGER, eval_neg),
    ROW("abs", SIGNED, absolute, INTEGER, eval_abs),
    ROW("sad", INTS, ptx_d_a_b_c, INTEGER, eval_sad),
    ROW("mul", "lo|hi " INTS, multiply, INTEGER, eval_mul),
    ROW("mul", "wide s16|u16|s32|u32", multiply, INTEGER, eval_mul),
    ROW("mad", "lo|hi " INTS, multiply_add, INTEGER, eval_mad),
    ROW("mad", "wide s16|u16|s32|u32", multiply_add, INTEGER, eval_mad),
    ROW("mad", "hi sat s32", multiply_add, INTEGER, eval_mad_sat),
    ROW("mul24", "lo|hi " WORDS, multiply_24, INTEGER, eval_multiply_24),
    ROW("mad24", "lo|hi " WORDS, multiply_add_24, INTEGER, eval_multiply_24),
    ROW("mad24", "hi sat s32", multiply_add_24, INTEGER, eval_multiply_24),
    ROW("div", INTS, divide, INTEGER, eval_div),
    ROW("rem", INTS, divide, INTEGER, eval_rem),
    ROW("min", INTS, ptx_d_a_b, INTEGER, eval_min),
    ROW("max", INTS, ptx_d_a_b, INTEGER, eval_max),
    ROW("min", "relu s32", ptx_d_a_b, INTEGER, eval_min, SM(90, 80)),
    ROW("max", "relu s32", ptx_d_a_b, INTEGER, eval_max, SM(90, 80)),

    ROW("add", "s16x2|u16x2", ptx_d_a_b, PACKED, eval_add_packed, SM(90, 80)),
    ROW("min", "s16x2|u16x2", ptx_d_a_b, PACKED, eval_min, SM(90, 80)),
    ROW("max", "s16x2|u16x2", ptx_d_a_b, PACKED, eval_max, SM(90, 80)),
    ROW("min", "relu s16x2", ptx_d_a_b, PACKED, eval_min, SM(90, 80)),
    ROW("max", "relu s16x2", ptx_d_a_b, PACKED, eval_max, SM(90, 80)),
    ROW("dp4a", WORDS " " WORDS, dot_product, PACKED, eval_dp4a),
    ROW("dp2a", "lo|hi " WORDS " " WORDS, dot_product, PACKED, eval_dp2a),

    ROW("add", "cc " LONG_INTS, ptx_d_a_b, CARRY, eval_addc),
    ROW("sub", "cc " LONG_INTS, ptx_d_a_b, CARRY, eval_subc),
    ROW("mad", "lo|hi cc " LONG_INTS, ptx_d_a_b_c, CARRY, eval_madc),
    ROW("addc", "cc? " LONG_INTS, d_a_b_carry, CARRY, eval_addc),
    ROW("subc", "cc? " LONG_INTS, d_a_b_carry, CARRY, eval_subc),
    ROW("madc", "lo|hi cc? " LONG_INTS, d_a_b_c_carry, CARRY, eval_madc),
    {{0}},
};
