/* Float arithmetic, comparisons and conversions, with their reductions and atomic updates. */
#include "core/ir/ops/float.h"
#include "core/ir/derivation.h"

enum { FLIP_SIGN, CLEAR_SIGN, COPY_SIGN };
/* In a variant, beside SIGNED. */
enum { SATURATING = 2 };
enum {
    IF_LESS = 1 << FLOAT_LESS,
    IF_EQUAL = 1 << FLOAT_EQUAL,
    IF_GREATER = 1 << FLOAT_GREATER,
    IF_UNORDERED = 1 << FLOAT_UNORDERED,
};

#define A ((uint64_t)in[0])
#define B ((uint64_t)in[1])
#define C ((uint64_t)in[2])

static Uint128 eval_add(IrStep *step, const Uint128 *in) {
    return (step->variant == FLOAT_ADD ? float_add : float_sub)(step->format, FLOAT_IEEE, A, B);
}

/* The least and the greatest of a float's bounds, if they are finite and have one sign. */
static bool finite_ends(const Bounds *bounds, FloatFormat format, Interval *ends) {
    bool is_negative = interval_is_empty(bounds->halves[0]);
    Interval half = bounds->halves[is_negative];
    *ends = is_negative ? (Interval){half.high, half.low} : half;
    return interval_is_empty(bounds->halves[!is_negative]) &&
           (half.high & ~float_sign_bit(format)) < float_infinity(format);
}

/* Sums are so common that it pays to try only the two corners that matter. */
static BoundsStatus sum_bounds(IrStep *step, const Bounds *in, Bounds *result) {
    Interval a, b;
    if (!finite_ends(&in[0], step->format, &a) || !finite_ends(&in[1], step->format, &b))
        return ir_at_corners(step, in, result);
    b = step->variant == FLOAT_ADD ? b : (Interval){b.high, b.low};
    *result = bounds_between(encoding_of_float(step->format),
                             (uint64_t)eval_add(step, (Uint128[]){a.low, b.low}),
                             (uint64_t)eval_add(step, (Uint128[]){a.high, b.high}));
    return BOUNDS_FOUND;
}

static Uint128 eval_multiply(IrStep *step, const Uint128 *in) {
    return float_mul(step->format, FLOAT_IEEE, A, B);
}

static Uint128 eval_divide(IrStep *step, const Uint128 *in) {
    return float_div(step->format, FLOAT_IEEE, A, B);
}

static bool is_approximate(const IrStep *step) {
    return step->flags & (IR_AFN | IR_REASSOC);
}

static Uint128 eval_root(IrStep *step, const Uint128 *in) {
    if (is_approximate(step))
        step->result_kind = IR_RESULT_BOUNDED;
    return float_sqrt(step->format, FLOAT_IEEE, A);
}

static BoundsStatus root_bounds(IrStep *step, const Bounds *in, Bounds *result) {
    return (is_approximate(step) ? ir_function_bounds : ir_at_corners)(step, in, result);
}

/* An approximate quotient may change the remainder by the whole divisor. */
static Uint128 eval_remainder(IrStep *step, const Uint128 *in) {
    return ir_unspecified_if(step, is_approximate(step) || step->flags & IR_ARCP,
                             float_rem(step->format, A, B));
}

static Uint128 eval_fma(IrStep *step, const Uint128 *in) {
    return float_fma(step->format, FLOAT_IEEE, A, B, C);
}

static Uint128 eval_multiply_add(IrStep *step, const Uint128 *in) {
    FloatFormat format = step->format;
    uint64_t product = (uint64_t)eval_multiply(step, in), fused = (uint64_t)eval_fma(step, in);
    uint64_t split = float_add(format, FLOAT_IEEE, product, C);
    if (split != fused && (float_is_nan(format, split) || float_is_nan(format, fused)))
        return ir_unspecified_if(step, true, 0);
    uint64_t sign = product & float_sign_bit(format);
    if (!(step->flushed_formats >> format & 1) || (product ^ sign) > float_least_normal(format))
        return ir_between(step, split, fused);
    /* The product may be flushed, and the other two results lie to one side of that one. */
    return ir_between(step, (sign ? float_min : float_max)(format, split, fused),
                      float_add(format, FLOAT_IEEE, sign, C));
}

/* These touch the sign bit alone, even of a NaN. */
static Uint128 eval_sign(IrStep *step, const Uint128 *in) {
    Uint128 sign = ir_sign_bit(step->width);
    if (step->variant == FLIP_SIGN)
        return in[0] ^ sign;
    return (in[0] & ~sign) | (step->variant == COPY_SIGN ? in[1] & sign : 0);
}

/* For operands that have no bounds, such as some NaN. */
static IrValue set_sign(const IrStep *step, const IrValue *const *in) {
    IrValue operands[2] = {*in[0], *in[step->variant == COPY_SIGN]};
    for (uint32_t i = 0; i < COUNT_OF(operands); i++)
        ir_apply_fast_math(step->env->bounds, &operands[i], step->format, step->flags, step->line);
    if ((operands[0].marks | operands[1].marks) & IR_MARKS_POISON)
        return ir_unknown_result((const IrValue *[]){operands, operands + 1}, 2, step->width,
                                 step->line);
    IrValue result = operands[0], sign = ir_exact(0);
    if (step->variant != CLEAR_SIGN)
        ir_move_bits(&sign, 0, &operands[1], step->width - 1, 1);
    sign.bits ^= step->variant == FLIP_SIGN && ir_is_known(&sign);
    sign.bounded = NULL;
    result.marks &= (uint8_t)~IR_MARKS_DERIVED;
    ir_move_bits(&result, step->width - 1, &sign, 0, 1);
    ir_apply_fast_math(step->env->bounds, &result, step->format, step->flags & IR_NSZ, step->line);
    return result;
}

static IrValue refine_sign(IrStep *step, const IrValue *const *in) {
    Bounds bounds[2];
    bool has_numbers = !ir_is_nan(in[0], step->format) && ir_operand_bounds(step, in, bounds);
    for (uint32_t i = 0; i < step->arity; i++)
        has_numbers &= ir_is_known(in[i]) || in[i]->bounded;
    /* Libraries take a sign as x ^ fabs(x), so the other bits must stay those of x. */
    bool keeps_number = step->variant == CLEAR_SIGN && in[0]->known & ir_sign_bit(step->width) &&
                        in[0]->bounded && !in[0]->bounded->cases;
    if (!has_numbers)
        return set_sign(step, in);
    IrValue result = keeps_number ? set_sign(step, in) : ir_compute(step, in);
    /* A compiler that knows the sign drops fabs, or makes it fneg. */
    Uint128 sign = ir_sign_bit(step->width);
    if (step->variant == FLIP_SIGN || (step->variant == CLEAR_SIGN && in[0]->known & sign))
        ir_pass_derivation(step, in[0], step->variant == FLIP_SIGN || in[0]->bits & sign, &result);
    return result;
}

static Uint128 eval_compare(IrStep *step, const Uint128 *in) {
    return step->variant >> float_compare(step->format, A, B) & 1;
}

static BoundsStatus compare_bounds(IrStep *step, const Bounds *in, Bounds *result) {
    /* An operand that may be a NaN is one. */
    unsigned orders = bounds_orders(&in[0], &in[1], encoding_of_float(step->format));
    return ir_predicate_bounds(orders & IF_UNORDERED ? IF_UNORDERED : orders, step->variant,
                               result);
}

static Uint128 eval_class(IrStep *step, const Uint128 *in) {
    return (ir_float_class(step->format, A) & B) != 0;
}

static BoundsStatus class_bounds(IrStep *step, const Bounds *in, Bounds *result) {
    if (bounds_count(&in[1]) > 1)
        return BOUNDS_UNSPECIFIED;
    uint64_t accepted = bounds_extremes(&in[1], ir_encoding(&step->shapes[1], false)).low;
    return ir_predicate_bounds(ir_float_classes(&in[0], step->format), (unsigned)accepted, result);
}

static Uint128 eval_minimumnum(IrStep *step, const Uint128 *in) {
    return (step->variant == GREATEST ? float_max : float_min)(step->format, A, B);
}

static Uint128 eval_minimum(IrStep *step, const Uint128 *in) {
    bool unordered = float_compare(step->format, A, B) == FLOAT_UNORDERED;
    return unordered ? float_nan(step->format) : eval_minimumnum(step, in);
}

/* LangRef and the backends disagree about signalling NaNs and opposite zeros. */
static Uint128 eval_minnum(IrStep *step, const Uint128 *in) {
    FloatClass a = float_classify(step->format, A), b = float_classify(step->format, B);
    if (a == FLOAT_ZERO && b == FLOAT_ZERO)
        return ir_between(step, (uint64_t)eval_minimumnum(step, in),
                          (step->variant == GREATEST ? float_min : float_max)(step->format, A, B));
    return ir_unspecified_if(step,
                             MAX_OF(a, b) == FLOAT_SIGNALLING_NAN && MIN_OF(a, b) < FLOAT_QUIET_NAN,
                             eval_minimumnum(step, in));
}

static Uint128 eval_round(IrStep *step, const Uint128 *in) {
    return float_round_to_integral(step->format, (FloatMode){(Rounding)step->variant}, A);
}

/* Two neighbouring whole numbers have many floats between them, and so become two cases. */
static IrValue refine_round(IrStep *step, const IrValue *const *in) {
    IrValue result = ir_compute(step, in);
    if (result.bounded && !result.bounded->cases)
        result.bounded = value_as_whole_number(ir_to_memory(&result, 0), step->format).bounded;
    return result;
}

static Uint128 eval_same(UNUSED IrStep *step, const Uint128 *in) {
    return in[0];
}

static Uint128 eval_ldexp(IrStep *step, const Uint128 *in) {
    Int128 exponent = sign_extend128(in[1], step->shapes[1].width);
    return float_ldexp(step->format, FLOAT_IEEE, A, sign_extend(saturate(exponent, 32, true), 32));
}

static Uint128 eval_frexp(IrStep *step, const Uint128 *in) {
    int exponent;
    uint64_t fraction = float_frexp(step->format, A, &exponent);
    if (!step->field)
        return fraction;
    return ir_unspecified_if(step, float_classify(step->format, A) >= FLOAT_INFINITE,
                             (Uint128)exponent);
}

BoundsStatus ir_frexp_bounds(IrStep *step, const Bounds *in, Bounds *result) {
    FloatFormat format = step->format;
    uint64_t sign = float_sign_bit(format);
    if (bounds_count(in) == 1)
        return ir_at_signed_corners(step, in, result);
    Bounds magnitudes = bounds_slice(in, 0, step->width - 1);
    Interval ends = bounds_extremes(&magnitudes, encoding_of_integer(magnitudes.width, false));
    if (ends.high && (!ends.low || ends.high >= float_infinity(format)))
        return BOUNDS_UNSPECIFIED;
    int least, greatest;
    float_frexp(format, ends.low, &least);
    float_frexp(format, ends.high, &greatest);
    if (least == greatest || !step->fields[step->field].is_float)
        return ir_at_signed_corners(step, in, result);
    *result = bounds_none(step->width);
    for (const Interval *half = in->halves; half < in->halves + 2; half++)
        if (!interval_is_empty(*half))
            bounds_include(result, (half->low & sign) | float_from_double(format, 0.5),
                           (half->low & sign) | (float_one(format) - 1));
    return BOUNDS_FOUND;
}

static Uint128 eval_approximate(IrStep *step, UNUSED const Uint128 *in) {
    return ir_unspecified_if(step, true, 0);
}

static Uint128 eval_resize(IrStep *step, const Uint128 *in) {
    return float_convert(step->result.format, step->format, FLOAT_IEEE, A);
}

static Uint128 eval_to_integer(IrStep *step, const Uint128 *in) {
    FloatToInteger result = float_to_integer(step->format, (FloatMode){ROUND_TOWARD_ZERO}, A,
                                             step->result.width, step->variant & SIGNED);
    return ir_poison_if(step, !result.in_range && !(step->variant & SATURATING), result.bits);
}

static Uint128 eval_round_to_integer(IrStep *step, const Uint128 *in) {
    FloatToInteger result = float_to_integer(step->format, (FloatMode){(Rounding)step->variant}, A,
                                             step->result.width, true);
    return ir_unspecified_if(step, !result.in_range, result.bits);
}

static Uint128 eval_from_integer(IrStep *step, const Uint128 *in) {
    Uint128 bits = step->variant == SIGNED ? (Uint128)sign_extend128(in[0], step->width) : in[0];
    return ir_poison_if(step, step->flags & IR_NNEG && in[0] & ir_sign_bit(step->width),
                        float_from_integer(step->result.format, FLOAT_IEEE, bits, step->variant));
}

const IrEval ir_round_eval = {eval_round, IR_MATH, refine_round, ir_at_corners};
const IrEval ir_minnum_eval = {eval_minnum, IR_MATH, .bounds = ir_at_corners};
const IrEval ir_class_eval = {eval_class, IR_MATH, .bounds = class_bounds};
const IrEval ir_approximate_eval = {eval_approximate};

#define MATH(function) CORNERS(function, IR_MATH)
#define SUM EVAL(eval_add, IR_MATH | IR_ROUNDS, ir_rewrite_sum, sum_bounds)
#define SIGN EVAL(eval_sign, 0, refine_sign, ir_at_corners)
#define ROUNDED(function, refine) EVAL(function, IR_MATH | IR_ROUNDS, refine, ir_at_corners)

#define OPERATION(name, signature, eval, variant, family, ...)                                     \
    ROW(name, signature, eval, variant, family, IR_ALL_CHIPS, IR_FLOATS, 0, IR_FAST_MATH,          \
        __VA_ARGS__)
#define BINARY(name, eval, variant, frequency)                                                     \
    OPERATION(name, "T(T,T)", eval, variant, FLOAT, .action = IR_DO_BINARY, frequency)
#define FCMP(predicate, variant, frequency)                                                        \
    OPERATION("fcmp " predicate, "B(T,T)", EVAL(eval_compare, IR_MATH, .bounds = compare_bounds),  \
              variant, COMPARE, .action = IR_DO_BINARY, frequency)
#define COMPARE(predicate, variant) FCMP(predicate, variant, DRAWN(RARE))
#define INTRINSIC(name, ...) OPERATION("llvm." name, __VA_ARGS__, .action = IR_DO_PLAIN)
#define APPROXIMATE(name, signature, function)                                                     \
    INTRINSIC(name, signature, &ir_function_eval, MATH_##function, APPROXIMATE)
#define CAST(name, signature, eval, variant, to, from, ...)                                        \
    ROW(name, signature, eval, variant, CAST, IR_ALL_CHIPS, to, from, __VA_ARGS__,                 \
        .action = IR_DO_CAST)
#define SATURATE(name, sign)                                                                       \
    ROW("llvm." name, "T(U)", MATH(eval_to_integer), SATURATING | (sign), CAST, IR_ALL_CHIPS,      \
        IR_INTEGERS, IR_FLOATS, DRAWN(UNCOMMON))
/* NVPTX has no library to call for these. */
#define ROUND_TO_INTEGER(name, rounding, widths)                                                   \
    ROW("llvm." name, "T(U)",                                                                      \
        EVAL(eval_round_to_integer, IR_MATH, .bounds = ir_at_signed_corners), rounding,            \
        FLOAT_PARTIAL, IR_X86 | IR_AMD, SCALAR(widths), SCALAR(IR_FLOAT), .since = 22,             \
        DOMAINS(IR_IN_SIGNED_RANGE), DRAWN(RAREST))
#define REDUCTION(name, signature, function, traits, refine, variant, ...)                         \
    ROW("llvm.vector.reduce." name, signature,                                                     \
        EVAL(function, IR_MATH | IR_FOLDS | (traits), refine, ir_at_corners), variant,             \
        __VA_ARGS__, .chips = IR_ALL_CHIPS, .types = IR_FLOAT | IR_VECTOR, .flags = IR_FAST_MATH,  \
        DRAWN(RARE))
#define ATOMIC(name, function, variant, llvm)                                                      \
    ROW("atomicrmw " name, "T(U,T)", MATH(function), variant, ATOMIC, IR_ALL_CHIPS, IR_FLOATS,     \
        SCALAR(IR_POINTER), ATOMIC_FLAGS | IR_IGNORE_DENORMAL_MODE, .action = IR_DO_UPDATE,        \
        .since = llvm)

static const IrOp rows[] = {
    BINARY("fadd", SUM, FLOAT_ADD, DRAWN(COMMON)),
    BINARY("fsub", SUM, FLOAT_SUBTRACT, DRAWN(COMMON)),
    BINARY("fmul", ROUNDED(eval_multiply, ir_rewrite_product), 0, DRAWN(COMMON)),
    BINARY("fdiv", ROUNDED(eval_divide, ir_rewrite_quotient), 0, DRAWN(UNCOMMON)),
    BINARY("frem", EVAL(eval_remainder, IR_MATH | IR_ROUNDS), 0, DRAWN(UNCOMMON)),
    OPERATION("fneg", "T(T)", SIGN, FLIP_SIGN, FLOAT, .action = IR_DO_PLAIN),
    INTRINSIC("fabs", "T(T)", SIGN, CLEAR_SIGN, FLOAT),
    INTRINSIC("copysign", "T(T,T)", SIGN, COPY_SIGN, FLOAT, DOMAINS(IR_ANY, IR_NAN_SPECIFIED)),
    INTRINSIC("sqrt", "T(T)", EVAL(eval_root, IR_MATH | IR_ROUNDS, ir_rewrite_root, root_bounds),
              MATH_SQRT, FLOAT, DRAWN(UNCOMMON)),
    INTRINSIC("fma", "T(T,T,T)", ROUNDED(eval_fma, ir_rewrite_fma), 0, FLOAT, DRAWN(COMMON)),
    INTRINSIC("fmuladd", "T(T,T,T)", ROUNDED(eval_multiply_add, ir_rewrite_multiply_add), 0,
              FLOAT_PARTIAL, DOMAINS(IR_SMALL_WHOLE, IR_SMALL_WHOLE), DRAWN(COMMON)),
    OPERATION("llvm.canonicalize", "T(T)", MATH(eval_same), 0, FLOAT, .since = 22, DRAWN(RARE)),

    INTRINSIC("minnum", "T(T,T)", &ir_minnum_eval, LEAST, FLOAT_PARTIAL,
              DOMAINS(IR_NOT_SIGNALLING, IR_NONZERO)),
    INTRINSIC("maxnum", "T(T,T)", &ir_minnum_eval, GREATEST, FLOAT_PARTIAL,
              DOMAINS(IR_NOT_SIGNALLING, IR_NONZERO)),
    INTRINSIC("minimum", "T(T,T)", MATH(eval_minimum), LEAST, FLOAT, DRAWN(UNCOMMON)),
    INTRINSIC("maximum", "T(T,T)", MATH(eval_minimum), GREATEST, FLOAT, DRAWN(UNCOMMON)),
    OPERATION("llvm.minimumnum", "T(T,T)", MATH(eval_minimumnum), LEAST, FLOAT, .since = 22,
              DRAWN(UNCOMMON)),
    OPERATION("llvm.maximumnum", "T(T,T)", MATH(eval_minimumnum), GREATEST, FLOAT, .since = 22,
              DRAWN(UNCOMMON)),

    INTRINSIC("floor", "T(T)", &ir_round_eval, ROUND_DOWN, FLOAT, DRAWN(UNCOMMON)),
    INTRINSIC("ceil", "T(T)", &ir_round_eval, ROUND_UP, FLOAT, DRAWN(UNCOMMON)),
    INTRINSIC("trunc", "T(T)", &ir_round_eval, ROUND_TOWARD_ZERO, FLOAT, DRAWN(UNCOMMON)),
    INTRINSIC("rint", "T(T)", &ir_round_eval, ROUND_NEAREST_EVEN, FLOAT, DRAWN(UNCOMMON)),
    INTRINSIC("nearbyint", "T(T)", &ir_round_eval, ROUND_NEAREST_EVEN, FLOAT, DRAWN(RARE)),
    INTRINSIC("roundeven", "T(T)", &ir_round_eval, ROUND_NEAREST_EVEN, FLOAT, DRAWN(RARE)),
    INTRINSIC("round", "T(T)", &ir_round_eval, ROUND_NEAREST_AWAY, FLOAT, DRAWN(UNCOMMON)),
    ROW("llvm.ldexp", "T(T,U)", ROUNDED(eval_ldexp, ir_rewrite_scaling), 0, FLOAT, IR_ALL_CHIPS,
        IR_FLOATS, IR_INTEGERS, IR_FAST_MATH, DOMAINS(IR_ANY, IR_EXPONENT), DRAWN(UNCOMMON)),
    ROW("llvm.frexp", "{T,U}(T)", EVAL(eval_frexp, IR_MATH, .bounds = ir_frexp_bounds), 0,
        FLOAT_PARTIAL, IR_ALL_CHIPS, IR_FLOATS, IR_I16 | IR_I32 | IR_SCALAR | IR_VECTOR,
        DOMAINS(IR_FINITE), DRAWN(UNCOMMON)),

    APPROXIMATE("sin", "T(T)", SIN),
    APPROXIMATE("cos", "T(T)", COS),
    APPROXIMATE("exp", "T(T)", EXP),
    APPROXIMATE("exp2", "T(T)", EXP2),
    APPROXIMATE("exp10", "T(T)", EXP10),
    APPROXIMATE("log", "T(T)", LOG),
    APPROXIMATE("log2", "T(T)", LOG2),
    APPROXIMATE("log10", "T(T)", LOG10),
    ROW("llvm.tanh", "T(T)", &ir_function_eval, MATH_TANH, APPROXIMATE, IR_X86 | IR_NVIDIA,
        IR_FLOATS, 0, IR_FAST_MATH, .since = 22),
    APPROXIMATE("pow", "T(T,T)", POW),

    FCMP("false", 0, DRAWN(RAREST)),
    COMPARE("oeq", IF_EQUAL),
    COMPARE("ogt", IF_GREATER),
    COMPARE("oge", IF_GREATER | IF_EQUAL),
    COMPARE("olt", IF_LESS),
    COMPARE("ole", IF_LESS | IF_EQUAL),
    COMPARE("one", IF_LESS | IF_GREATER),
    COMPARE("ord", IF_LESS | IF_EQUAL | IF_GREATER),
    COMPARE("uno", IF_UNORDERED),
    COMPARE("ueq", IF_UNORDERED | IF_EQUAL),
    COMPARE("ugt", IF_UNORDERED | IF_GREATER),
    COMPARE("uge", IF_UNORDERED | IF_GREATER | IF_EQUAL),
    COMPARE("ult", IF_UNORDERED | IF_LESS),
    COMPARE("ule", IF_UNORDERED | IF_LESS | IF_EQUAL),
    COMPARE("une", IF_UNORDERED | IF_LESS | IF_GREATER),
    FCMP("true", IF_UNORDERED | IF_LESS | IF_EQUAL | IF_GREATER, DRAWN(RAREST)),
    ROW("llvm.is.fpclass", "B(T,i32:1024)", &ir_class_eval, 0, COMPARE, IR_ALL_CHIPS, IR_FLOATS,
        DOMAINS(IR_NAN_SPECIFIED)),

    CAST("fptrunc", "T(U)<", ROUNDED(eval_resize, ir_rewrite_narrowing), 0, IR_FLOATS, IR_FLOATS,
         IR_FAST_MATH, DRAWN(COMMON)),
    CAST("fpext", "T(U)>", EVAL(eval_resize, IR_MATH, ir_rewrite_widening, ir_at_corners), 0,
         IR_FLOATS, IR_FLOATS, IR_FAST_MATH, DRAWN(COMMON)),
    CAST("fptoui", "T(U)", MATH(eval_to_integer), UNSIGNED, IR_INTEGERS, IR_FLOATS, 0,
         DOMAINS(IR_IN_RANGE)),
    CAST("fptosi", "T(U)", MATH(eval_to_integer), SIGNED, IR_INTEGERS, IR_FLOATS, 0,
         DOMAINS(IR_IN_SIGNED_RANGE)),
    CAST("uitofp", "T(U)", CORNERS(eval_from_integer, 0), UNSIGNED, IR_FLOATS, IR_INTEGERS,
         IR_NNEG),
    CAST("sitofp", "T(U)", CORNERS(eval_from_integer, 0), SIGNED, IR_FLOATS, IR_INTEGERS, 0),
    SATURATE("fptoui.sat", UNSIGNED),
    SATURATE("fptosi.sat", SIGNED),
    ROUND_TO_INTEGER("lround", ROUND_NEAREST_AWAY, IR_I32 | IR_I64),
    ROUND_TO_INTEGER("llround", ROUND_NEAREST_AWAY, IR_I64),
    ROUND_TO_INTEGER("lrint", ROUND_NEAREST_EVEN, IR_I32 | IR_I64),
    ROUND_TO_INTEGER("llrint", ROUND_NEAREST_EVEN, IR_I64),

    REDUCTION("fadd", "E(E,T)", eval_add, IR_ROUNDS, ir_rewrite_sum, FLOAT_ADD, REDUCE),
    REDUCTION("fmul", "E(E,T)", eval_multiply, IR_ROUNDS, ir_rewrite_product, 0, REDUCE),
    REDUCTION("fmin", "E(T)", eval_minnum, 0, NULL, LEAST, FLOAT_PARTIAL, DOMAINS(IR_NONZERO)),
    REDUCTION("fmax", "E(T)", eval_minnum, 0, NULL, GREATEST, FLOAT_PARTIAL, DOMAINS(IR_NONZERO)),
    REDUCTION("fminimum", "E(T)", eval_minimum, 0, NULL, LEAST, REDUCE),
    REDUCTION("fmaximum", "E(T)", eval_minimum, 0, NULL, GREATEST, REDUCE),

    ATOMIC("fadd", eval_add, FLOAT_ADD, 0),
    ATOMIC("fsub", eval_add, FLOAT_SUBTRACT, 0),
    ATOMIC("fmin", eval_minnum, LEAST, 0),
    ATOMIC("fmax", eval_minnum, GREATEST, 0),
    ATOMIC("fminimum", eval_minimum, LEAST, 22),
    ATOMIC("fmaximum", eval_minimum, GREATEST, 22),
};

const IrOpGroup ir_float_ops = {rows, COUNT_OF(rows)};
