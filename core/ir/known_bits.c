#include "core/ir/known_bits.h"

#include <string.h>

#include "core/base/map.h"

/* One instruction, as a rule sees it. */
typedef struct Deduction {
    const Operand *operands;
    const KnownBits *in;
    uint32_t count;
    uint32_t width, result_width; /* of the elements of the first source, and of the result */
    KnownBits out;
    IrFlags promises;
} Deduction;

static uint32_t bit_length(Uint128 bits) {
    uint64_t high = (uint64_t)(bits >> 64);
    return high ? 128 - count_leading_zeros(high, 64)
                : 64 - count_leading_zeros((uint64_t)bits, 64);
}

static uint32_t unsigned_bits(const Deduction *step, uint32_t source) {
    return bit_length(known_bits_maximum(step->in[source], step->width));
}

static uint32_t signed_bits(const Deduction *step, uint32_t source) {
    return step->width - step->in[source].spare_signs;
}

static uint32_t low_zeros(const Deduction *step, uint32_t source) {
    Uint128 zeros = step->in[source].zeros;
    return bit_length(zeros & ~(zeros + 1));
}

static bool is_natural(const Deduction *step, uint32_t source) {
    return unsigned_bits(step, source) < step->width;
}

/* These two promise that the result fits, if that many bits do. */
static void fit_unsigned(Deduction *step, uint32_t bits) {
    step->out.zeros |= ~low_mask128(bits);
    step->promises |= bits <= step->result_width ? IR_NUW : 0;
}

static void fit_signed(Deduction *step, uint32_t bits) {
    if (bits > step->result_width)
        return;
    step->out.spare_signs = step->result_width - bits;
    step->promises |= IR_NSW;
}

static KnownBits either(KnownBits a, KnownBits b) {
    return (KnownBits){.zeros = a.zeros & b.zeros,
                       .spare_signs = MIN_OF(a.spare_signs, b.spare_signs),
                       .exponent = MAX_OF(a.exponent, b.exponent),
                       .finite = a.finite && b.finite,
                       .nan_specified = a.nan_specified && b.nan_specified,
                       .nonzero = a.nonzero && b.nonzero};
}

static void deduce_subtract(Deduction *step) {
    Uint128 minuend;
    step->out.zeros = low_mask128(MIN_OF(low_zeros(step, 0), low_zeros(step, 1)));
    fit_signed(step, MAX_OF(signed_bits(step, 0), signed_bits(step, 1)) + 1);
    if (constant_is_splat(step->operands, &minuend) &&
        minuend >= known_bits_maximum(step->in[1], step->width))
        fit_unsigned(step, unsigned_bits(step, 0));
}

static void deduce_add(Deduction *step) {
    step->out.zeros = low_mask128(MIN_OF(low_zeros(step, 0), low_zeros(step, 1)));
    fit_signed(step, MAX_OF(signed_bits(step, 0), signed_bits(step, 1)) + 1);
    fit_unsigned(step, MAX_OF(unsigned_bits(step, 0), unsigned_bits(step, 1)) + 1);
}

static void deduce_multiply(Deduction *step) {
    step->out.zeros = low_mask128(low_zeros(step, 0) + low_zeros(step, 1));
    fit_signed(step, signed_bits(step, 0) + signed_bits(step, 1));
    fit_unsigned(step, unsigned_bits(step, 0) + unsigned_bits(step, 1));
}

static void deduce_exclusive_or(Deduction *step) {
    step->out = either(step->in[0], step->in[1]);
    step->out.nonzero = false;
}

static void deduce_and(Deduction *step) {
    deduce_exclusive_or(step);
    step->out.zeros = step->in[0].zeros | step->in[1].zeros;
}

static void deduce_or(Deduction *step) {
    deduce_exclusive_or(step);
    step->out.nonzero = step->in[0].nonzero || step->in[1].nonzero;
    if ((step->in[0].zeros | step->in[1].zeros) == low_mask128(step->width))
        step->promises = IR_DISJOINT;
}

static uint32_t longest_shift(const Deduction *step) {
    return (uint32_t)MIN_OF(known_bits_maximum(step->in[1], step->width), step->width - 1);
}

static uint32_t shortest_shift(const Deduction *step) {
    Uint128 count;
    return constant_is_splat(&step->operands[1], &count) ? (uint32_t)count : 0;
}

static void deduce_shift_left(Deduction *step) {
    uint32_t most = longest_shift(step), least = shortest_shift(step);
    step->out.zeros = low_mask128(low_zeros(step, 0) + least);
    if (most == least)
        step->out.zeros |= step->in[0].zeros << least;
    fit_signed(step, signed_bits(step, 0) + most);
    fit_unsigned(step, unsigned_bits(step, 0) + most);
}

static void deduce_shift_right(Deduction *step) {
    uint32_t most = longest_shift(step), least = shortest_shift(step);
    Uint128 possible = known_bits_maximum(step->in[0], step->width) >> least;
    step->out.zeros = most == least ? ~possible : ~low_mask128(bit_length(possible));
    step->promises = low_zeros(step, 0) >= most ? IR_EXACT : 0;
}

static void deduce_shift_right_signed(Deduction *step) {
    deduce_shift_right(step);
    if (!is_natural(step, 0))
        step->out.zeros = 0;
    step->out.spare_signs = MIN_OF(step->in[0].spare_signs + shortest_shift(step), step->width - 1);
}

static void promise_exact_division(Deduction *step) {
    Uint128 divisor;
    if (constant_is_splat(&step->operands[1], &divisor) && !(divisor & (divisor - 1)) &&
        bit_length(divisor) <= low_zeros(step, 0) + 1)
        step->promises = IR_EXACT;
}

static void deduce_divide(Deduction *step) {
    promise_exact_division(step);
    step->out.zeros = ~low_mask128(unsigned_bits(step, 0));
}

static void deduce_divide_signed(Deduction *step) {
    fit_signed(step, signed_bits(step, 0) + 1);
    promise_exact_division(step);
}

static void deduce_at_most_either(Deduction *step) {
    step->out.zeros = ~low_mask128(MIN_OF(unsigned_bits(step, 0), unsigned_bits(step, 1)));
}

static void deduce_remainder_signed(Deduction *step) {
    fit_signed(step, MIN_OF(signed_bits(step, 0), signed_bits(step, 1)));
}

static void deduce_choice(Deduction *step) {
    step->out = either(step->in[step->count - 2], step->in[step->count - 1]);
}

static void deduce_same(Deduction *step) {
    step->out = step->in[0];
}

/* A poison vector gives no element to a generated value. */
static void deduce_elements(Deduction *step) {
    step->out = step->in[step->operands[0].kind == OPERAND_POISON];
    if (step->operands[1].kind != OPERAND_POISON)
        step->out = either(step->out, step->in[1]);
}

static void deduce_zero_extend(Deduction *step) {
    step->out.zeros = ~known_bits_maximum(step->in[0], step->width);
    step->out.nonzero = step->in[0].nonzero;
    step->promises = is_natural(step, 0) ? IR_NNEG : 0;
}

static void deduce_sign_extend(Deduction *step) {
    deduce_zero_extend(step);
    if (!is_natural(step, 0))
        step->out.zeros = step->in[0].zeros;
    fit_signed(step, signed_bits(step, 0));
}

static void deduce_truncate(Deduction *step) {
    step->out.zeros = step->in[0].zeros;
    fit_signed(step, signed_bits(step, 0));
    fit_unsigned(step, unsigned_bits(step, 0));
}

static void deduce_count(Deduction *step) {
    step->out.zeros = ~low_mask128(bit_length(step->width));
}

static void deduce_nan_specified(Deduction *step) {
    step->out.nan_specified = true;
}

static void bound(Deduction *step, int32_t exponent) {
    step->out.finite = true;
    step->out.exponent = MAX_OF(exponent, 0);
}

static void deduce_from_unsigned(Deduction *step) {
    bound(step, (int32_t)unsigned_bits(step, 0));
    step->out.nan_specified = true;
    step->promises = is_natural(step, 0) ? IR_NNEG : 0;
}

static void deduce_from_signed(Deduction *step) {
    bound(step, (int32_t)signed_bits(step, 0) - 1);
    step->out.nan_specified = true;
}

static bool sources_are_finite(const Deduction *step) {
    for (uint32_t i = 0; i < step->count; i++)
        if (type_scalar(step->operands[i].type)->kind == TYPE_FLOAT && !step->in[i].finite)
            return false;
    return true;
}

/* Rounding never passes a power of two that bounds the exact result. */
static void deduce_no_larger(Deduction *step) {
    if (sources_are_finite(step))
        bound(step, MAX_OF(step->in[0].exponent, step->in[step->count - 1].exponent));
}

static void deduce_sum(Deduction *step) {
    deduce_no_larger(step);
    step->out.exponent++;
}

static void deduce_product(Deduction *step) {
    int32_t product = step->in[0].exponent + step->in[1].exponent;
    if (sources_are_finite(step))
        bound(step, step->count > 2 ? MAX_OF(product, step->in[2].exponent) + 1 : product);
}

static const struct {
    const char *names;
    void (*deduce)(Deduction *step);
} rules[] = {
    {"add", deduce_add},
    {"sub", deduce_subtract},
    {"mul", deduce_multiply},
    {"and", deduce_and},
    {"or llvm.umax", deduce_or},
    {"xor", deduce_exclusive_or},
    {"shl", deduce_shift_left},
    {"lshr", deduce_shift_right},
    {"ashr", deduce_shift_right_signed},
    {"udiv", deduce_divide},
    {"sdiv", deduce_divide_signed},
    {"urem llvm.umin", deduce_at_most_either},
    {"srem", deduce_remainder_signed},
    {"select llvm.smin llvm.smax", deduce_choice},
    {"freeze extractelement llvm.vector.reverse fneg llvm.fabs", deduce_same},
    {"insertelement shufflevector", deduce_elements},
    {"zext", deduce_zero_extend},
    {"sext", deduce_sign_extend},
    {"trunc", deduce_truncate},
    {"llvm.ctpop llvm.ctlz llvm.cttz", deduce_count},
    {"bitcast", deduce_nan_specified},
    {"uitofp", deduce_from_unsigned},
    {"sitofp", deduce_from_signed},
    {"fpext fptrunc llvm.copysign llvm.minnum llvm.maxnum llvm.minimum llvm.maximum "
     "llvm.minimumnum llvm.maximumnum llvm.floor llvm.ceil llvm.trunc llvm.rint llvm.round",
     deduce_no_larger},
    {"fadd fsub", deduce_sum},
    {"fmul llvm.fma llvm.fmuladd", deduce_product},
};

static bool find_rule(const char *name, uint32_t *index) {
    static Arena arena;
    static Map by_name;
    if (!by_name.count) {
        for (uint32_t i = 0; i < COUNT_OF(rules); i++) {
            for (const char *at = rules[i].names; *at; at += *at == ' ') {
                size_t length = strcspn(at, " ");
                map_put(&arena, &by_name, at, length, i);
                at += length;
            }
        }
    }
    return map_find(&by_name, name, strlen(name), index);
}

static KnownBits complete(KnownBits known, const Type *element) {
    if (element->kind == TYPE_FLOAT) {
        known.finite &= known.exponent <= float_bias(element->format);
        known.nan_specified |= known.finite;
    } else if (element->kind == TYPE_BITS) {
        uint32_t clear = element->bits - bit_length(known_bits_maximum(known, element->bits));
        known.zeros &= low_mask128(element->bits);
        known.spare_signs = MAX_OF(known.spare_signs + 1, clear) - 1;
    }
    return known;
}

KnownBits known_bits_of_result(const Instr *instr, const KnownBits *sources, IrFlags *promises) {
    const IrOp *op = ir_op_of(instr);
    const Type *element = type_scalar(ir_result_type(instr));
    Deduction step = {ir_sources(instr), sources, ir_source_count(instr)};
    step.width = step.count ? type_scalar(step.operands->type)->bits : 0;
    step.result_width = element->bits;
    uint32_t rule;
    if (find_rule(op->opcode.name, &rule))
        rules[rule].deduce(&step);
    step.out = complete(step.out, element);
    if (op->flags & IR_SAMESIGN && is_natural(&step, 0) && is_natural(&step, 1))
        step.promises |= IR_SAMESIGN;
    if (sources_are_finite(&step) && (step.out.finite || op->family == IR_FAMILY_COMPARE))
        step.promises |= IR_NNAN | IR_NINF;
    *promises = step.promises & op->flags;
    return step.out;
}

static KnownBits known_bits_of_number(const Type *type, Uint128 bits) {
    KnownBits known = {.nonzero = bits != 0, .nan_specified = true};
    if (type->kind == TYPE_FLOAT) {
        FloatClass class = float_classify(type->format, (uint64_t)bits);
        float_frexp(type->format, (uint64_t)bits, &known.exponent);
        known.finite = class < FLOAT_INFINITE;
        known.nonzero = class != FLOAT_ZERO && class <= FLOAT_INFINITE;
    } else {
        known.zeros = ~bits;
        if (bits >> (type->bits - 1))
            known.spare_signs = type->bits - 1 - bit_length(~bits & low_mask128(type->bits));
    }
    return complete(known, type);
}

KnownBits known_bits_of_constant(const Operand *constant) {
    if (constant->kind == OPERAND_CONSTANT)
        return known_bits_of_number(constant->type, constant->bits);
    if (constant->kind != OPERAND_LIST)
        return (KnownBits){0};
    KnownBits known = known_bits_of_constant(constant->items);
    for (uint32_t i = 1; i < constant->count; i++)
        known = either(known, known_bits_of_constant(&constant->items[i]));
    return known;
}

bool constant_is_splat(const Operand *value, Uint128 *bits) {
    if (value->kind != OPERAND_LIST) {
        *bits = value->bits;
        return value->kind == OPERAND_CONSTANT;
    }
    *bits = value->items[0].bits;
    for (uint32_t i = 0; i < value->count; i++)
        if (value->items[i].kind != OPERAND_CONSTANT || value->items[i].bits != *bits)
            return false;
    return true;
}
