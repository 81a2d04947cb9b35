/* The video instructions: arithmetic on words, halves and bytes that selectors pick. */
#include "core/ptx/ops/ops.h"
#include "core/ptx/selector.h"

#define PICKED(how, ...) REGISTER(B32, .select = PTX_SELECT_##how, __VA_ARGS__)
#define PART PICKED(PART, .may_be_negated = false)
#define SIGNED_PART PICKED(PART, .may_be_negated = true)
#define SIMD(mask, how)                                                                            \
    RESULT(B32, .select = PTX_SELECT_##mask), PICKED(how, .may_be_negated = false),                \
        PICKED(how, .may_be_negated = false), REGISTER(B32)

/* Without .sat, a number may reach .min or .max that d's type cannot hold; see `scalar`. */
static uint64_t unspecified_in_second_step(const Instr *form) {
    bool fits = ptx_has(form, PTX_SAT) || ptx_choice(form, PTX_EQ, PTX_GE);
    return !fits && ptx_choice(form, PTX_MIN, PTX_MAX) ? UINT64_MAX : 0;
}

static const PtxShape plain = {{RESULT(B32), PART, PART}};
static const PtxShape with_c = {{RESULT(B32), PART, PART, REGISTER(B32)},
                                .unspecified_bits = unspecified_in_second_step};
static const PtxShape merged = {
    {RESULT(B32, .select = PTX_SELECT_MERGE), PART, PART, REGISTER(B32)}};
static const PtxShape negates_product = {{RESULT(B32), SIGNED_PART, SIGNED_PART, REGISTER(B32)}};
static const PtxShape negates_addend = {
    {RESULT(B32), PART, PART,
     REGISTER(B32, .may_be_negated = true, .domain = PTX_IN_RANGE, .high = INT32_MAX)}};
static const PtxShape two_lanes = {{SIMD(HALF_MASK, HALVES)}};
static const PtxShape four_lanes = {{SIMD(BYTE_MASK, BYTES)}};

enum { D, A, B, C };
enum { INTERMEDIATE_BITS = 34 };

/* vset names no type for d, which is unsigned. */
static bool is_signed(const PtxStep *step, unsigned operand) {
    const Type *const *types = step->instr->types;
    if (types[B])
        return types[operand]->kind == TYPE_SIGNED;
    return operand != D && types[operand - 1]->kind == TYPE_SIGNED;
}

static PtxSelector selector_of(const PtxStep *step, unsigned operand) {
    return ptx_selector_unpack(step->instr->operands[operand].selector);
}

static Int128 part_at(uint64_t bits, unsigned index, unsigned width, bool extend_sign) {
    uint64_t part = bit_field(bits, index * width, width);
    return extend_sign ? sign_extend(part, width) : (int64_t)part;
}

static Int128 scalar_source(const PtxStep *step, unsigned operand) {
    PtxSelector selector = selector_of(step, operand);
    return part_at(source_bits(step, operand - 1), selector.parts[0],
                   selector.count ? selector.width : 32, is_signed(step, operand));
}

static Int128 clamp(const PtxStep *step, Int128 number, unsigned width, bool to_signed) {
    if (!step_has(step, PTX_SAT))
        return number;
    return part_at(saturate(number, width, to_signed), 0, width, to_signed);
}

static uint64_t merge(uint64_t into, Int128 number, unsigned index, unsigned width) {
    uint64_t mask = low_mask(width) << index * width;
    return (into & ~mask) | ((uint64_t)number << index * width & mask);
}

typedef Int128 VideoRule(const PtxStep *step, Int128 a, Int128 b);

static Value scalar(const PtxStep *step, VideoRule *rule) {
    PtxSelector place = selector_of(step, D);
    Int128 number = rule(step, scalar_source(step, A), scalar_source(step, B));
    number = clamp(step, number, place.count ? place.width : 32, is_signed(step, D));
    if (step->source_count < C)
        return ptx_result(step, (uint64_t)number);
    Int128 c = part_at(source_bits(step, C - 1), 0, 32, is_signed(step, D));
    /* The manual calls the number signed, and also says that its sign depends on d's type. */
    if (ptx_choice(step->instr, PTX_MIN, PTX_MAX) &&
        number != part_at((uint64_t)number, 0, 32, is_signed(step, D)))
        return ptx_unknown(step);
    switch (ptx_choice(step->instr, PTX_ADD, PTX_MAX)) {
    case PTX_ADD: return ptx_result(step, (uint64_t)(number + c));
    case PTX_MIN: return ptx_result(step, (uint64_t)MIN_OF(number, c));
    case PTX_MAX: return ptx_result(step, (uint64_t)MAX_OF(number, c));
    default: return ptx_result(step, merge((uint64_t)c, number, place.parts[0], place.width));
    }
}

/* Selectors number the parts of a, then those of b. */
static Int128 lane_source(const PtxStep *step, unsigned operand, unsigned lane, unsigned width) {
    PtxSelector selector = selector_of(step, operand);
    unsigned index = selector.count ? selector.parts[lane] : (operand - A) * 32 / width + lane;
    return part_at(source_bits(step, 1) << 32 | source_bits(step, 0), index, width,
                   is_signed(step, operand));
}

static Value simd(const PtxStep *step, VideoRule *rule, unsigned width) {
    PtxSelector mask = selector_of(step, D);
    uint64_t bits = source_bits(step, C - 1);
    for (unsigned i = 0; i < (mask.count ? mask.count : 32 / width); i++) {
        unsigned lane = mask.count ? mask.parts[i] : i;
        Int128 number =
            rule(step, lane_source(step, A, lane, width), lane_source(step, B, lane, width));
        number = clamp(step, number, width, is_signed(step, D));
        bits = step_has(step, PTX_ADD) ? bits + (uint64_t)number : merge(bits, number, lane, width);
    }
    return ptx_result(step, bits);
}

static Value evaluate(const PtxStep *step, VideoRule *rule) {
    const PtxShape *shape = ptx_op_of(step->instr)->shape;
    if (shape == &two_lanes || shape == &four_lanes)
        return simd(step, rule, shape == &two_lanes ? 16 : 8);
    return scalar(step, rule);
}

static unsigned shift_count(const PtxStep *step, Int128 count) {
    return (unsigned)(step_has(step, PTX_WRAP) ? count % 32 : MIN_OF(count, 32));
}

/* Defines eval_NAME from what it makes of the parts a and b. */
#define EVAL(name, expression)                                                                     \
    static Int128 rule_##name(UNUSED const PtxStep *step, Int128 a, Int128 b) {                    \
        return expression;                                                                         \
    }                                                                                              \
    static Value eval_##name(PtxStep *step) {                                                      \
        return evaluate(step, rule_##name);                                                        \
    }

EVAL(add, a + b)
EVAL(sub, a - b)
EVAL(absdiff, a < b ? b - a : a - b)
EVAL(min, MIN_OF(a, b))
EVAL(max, MAX_OF(a, b))
EVAL(average, (a + b + (a + b >= 0)) >> 1)
EVAL(shl, sign_extend128((Uint128)a << shift_count(step, b), INTERMEDIATE_BITS))
EVAL(shr, a >> shift_count(step, b))
EVAL(set, ptx_order_satisfies(ptx_integer_order(a, b), ptx_choice(step->instr, PTX_EQ, PTX_GE)))

static Value eval_mad(PtxStep *step) {
    const Operand *operands = step->instr->operands;
    bool minus_product = operands[A].negated != operands[B].negated;
    bool signed_result =
        is_signed(step, A) || is_signed(step, B) || minus_product || operands[C].negated;
    Int128 product = scalar_source(step, A) * scalar_source(step, B);
    Int128 c = part_at(source_bits(step, C - 1), 0, 32, signed_result);
    /* In u32 * u32 - c, the manual's prose has c unsigned and its pseudocode signed. */
    if (operands[C].negated && c < 0 && !is_signed(step, A) && !is_signed(step, B) &&
        (step_has(step, PTX_SAT) || ptx_choice(step->instr, PTX_SHR7, PTX_SHR15)))
        return ptx_unknown(step);
    Int128 total = (minus_product ? -product : product) + (operands[C].negated ? -c : c) +
                   step_has(step, PTX_PO);
    total >>= step_has(step, PTX_SHR7) ? 7 : step_has(step, PTX_SHR15) ? 15 : 0;
    return ptx_result(step, (uint64_t)clamp(step, total, 32, signed_result));
}

#define TWO_TYPES WORDS " " WORDS
#define THREE_TYPES TWO_TYPES " " WORDS
#define COMPARED TWO_TYPES " eq|ne|lt|le|gt|ge"
#define SHIFTED TWO_TYPES " u32 sat? clamp|wrap"

#define SCALAR_ROWS(name, suffixes, eval)                                                          \
    ROW(name, suffixes, plain, VIDEO, eval), ROW(name, suffixes, merged, VIDEO, eval),             \
        ROW(name, suffixes " add|min|max", with_c, VIDEO, eval)
#define SIMD_ROWS(name, suffixes, eval)                                                            \
    ROW(name "2", suffixes, two_lanes, VIDEO, eval),                                               \
        ROW(name "4", suffixes, four_lanes, VIDEO, eval)
#define ALL_ROWS(name, eval)                                                                       \
    SCALAR_ROWS(name, THREE_TYPES " sat?", eval), SIMD_ROWS(name, THREE_TYPES " sat|add?", eval)

const PtxOp ptx_video_ops[] = {
    ALL_ROWS("vadd", eval_add),
    ALL_ROWS("vsub", eval_sub),
    ALL_ROWS("vabsdiff", eval_absdiff),
    ALL_ROWS("vmin", eval_min),
    ALL_ROWS("vmax", eval_max),
    SIMD_ROWS("vavrg", THREE_TYPES " sat|add?", eval_average),
    SCALAR_ROWS("vshl", SHIFTED, eval_shl),
    SCALAR_ROWS("vshr", SHIFTED, eval_shr),
    SCALAR_ROWS("vset", COMPARED, eval_set),
    SIMD_ROWS("vset", COMPARED " add?", eval_set),
    ROW("vmad", THREE_TYPES " sat? shr7|shr15?", negates_product, VIDEO, eval_mad),
    ROW("vmad", THREE_TYPES " sat? shr7|shr15?", negates_addend, VIDEO, eval_mad),
    ROW("vmad", THREE_TYPES " po sat? shr7|shr15?", with_c, VIDEO, eval_mad),
    {{0}},
};
