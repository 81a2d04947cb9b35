/* Float arithmetic, comparisons and conversions, with their reductions and atomic updates. */
#include "core/ir/ops/ops.h"

enum { ADD, SUBTRACT };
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
    return (step->variant == ADD ? float_add : float_sub)(step->format, FLOAT_IEEE, A, B);
}

/* Under `contract`, the product that fed `result` need not have been rounded. */
static IrValue unless_fusing_differs(const IrStep *step, IrValue result, const IrValue *product,
                                     bool negate, uint64_t addend) {
    FloatFormat from = step->format, to = step->result.format;
    if (!(step->flags & IR_CONTRACT && product->marks & IR_MARK_PRODUCT))
        return result;
    uint64_t a = float_convert(from, product->format, FLOAT_IEEE, product->factors[0]);
    uint64_t b = float_convert(from, product->format, FLOAT_IEEE, product->factors[1]);
    uint64_t fused =
        float_fma_scaled(to, from, FLOAT_IEEE, negate ? a ^ float_sign_bit(from) : a, b, addend, 0);
    bool agree = float_is_nan(to, fused)
                     ? ir_is_nan(&result, to)
                     : (fused & result.known) == result.bits && !ir_is_nan(&result, to);
    return agree || result.marks & IR_MARKS_POISON ? result
                                                   : ir_unknown(step->result.width, step->line, 0);
}

static IrValue refine_add(IrStep *step, const IrValue *const *in) {
    IrValue result = ir_compute(step, in);
    if (!(step->flags & IR_CONTRACT))
        return result;
    bool subtracts = step->variant == SUBTRACT;
    uint64_t second = (uint64_t)in[1]->bits ^ (subtracts ? float_sign_bit(step->format) : 0);
    result = unless_fusing_differs(step, result, in[0], false, second);
    return unless_fusing_differs(step, result, in[1], subtracts, (uint64_t)in[0]->bits);
}

static Uint128 eval_multiply(IrStep *step, const Uint128 *in) {
    return float_mul(step->format, FLOAT_IEEE, A, B);
}

static IrValue as_product(const IrStep *step, const IrValue *const *in, IrValue result) {
    if (step->flags & IR_CONTRACT && ir_is_known(&result)) {
        result.marks |= IR_MARK_PRODUCT;
        result.format = (uint8_t)step->format;
        result.factors[0] = (uint64_t)in[0]->bits;
        result.factors[1] = (uint64_t)in[1]->bits;
    }
    return result;
}

static IrValue refine_multiply(IrStep *step, const IrValue *const *in) {
    return as_product(step, in, ir_compute(step, in));
}

static Uint128 eval_divide(IrStep *step, const Uint128 *in) {
    return float_div(step->format, FLOAT_IEEE, A, B);
}

/* AMDGPU contracts a division by a root into an approximate instruction. */
static IrValue refine_divide(IrStep *step, const IrValue *const *in) {
    if (step->flags & IR_CONTRACT && in[1]->marks & IR_MARK_ROOT)
        return ir_unknown_result(in, 2, step->width, step->line);
    return ir_compute(step, in);
}

static Uint128 eval_root(IrStep *step, const Uint128 *in) {
    return float_sqrt(step->format, FLOAT_IEEE, A);
}

static IrValue refine_root(IrStep *step, const IrValue *const *in) {
    IrValue result = ir_compute(step, in);
    result.marks |= step->flags & IR_CONTRACT ? IR_MARK_ROOT : 0;
    return result;
}

static Uint128 eval_remainder(IrStep *step, const Uint128 *in) {
    return float_rem(step->format, A, B);
}

static Uint128 eval_fma(IrStep *step, const Uint128 *in) {
    return float_fma(step->format, FLOAT_IEEE, A, B, C);
}

/* With a factor of 1 or -1 it is a sum, and with an addend of -0 a product. */
static IrValue refine_fma(IrStep *step, const IrValue *const *in) {
    IrValue result = ir_compute(step, in);
    if (!(step->flags & IR_CONTRACT))
        return result;
    uint64_t sign = float_sign_bit(step->format);
    for (size_t unit = 0; unit < 2; unit++) {
        if ((in[unit]->bits & ~sign) != float_one(step->format))
            continue;
        uint64_t negation = (uint64_t)in[unit]->bits & sign;
        result = unless_fusing_differs(step, result, in[!unit], negation, (uint64_t)in[2]->bits);
        result =
            unless_fusing_differs(step, result, in[2], false, (uint64_t)in[!unit]->bits ^ negation);
    }
    bool adds_nothing = in[2]->bits == sign || (!in[2]->bits && step->flags & IR_NSZ);
    return adds_nothing ? as_product(step, in, result) : result;
}

static Uint128 eval_multiply_add(IrStep *step, const Uint128 *in) {
    uint64_t split = float_add(step->format, FLOAT_IEEE, (uint64_t)eval_multiply(step, in), C);
    return ir_unspecified_if(step, split != eval_fma(step, in), split);
}

/* These touch the sign bit alone, even of a NaN. */
static IrValue eval_sign(IrStep *step, const IrValue *const *in) {
    IrValue operands[2] = {*in[0], *in[step->variant == COPY_SIGN]};
    if (step->flags & IR_FAST_MATH)
        for (uint32_t i = 0; i < COUNT_OF(operands); i++)
            ir_apply_fast_math(&operands[i], step->format, step->flags, step->line);
    if ((operands[0].marks | operands[1].marks) & IR_MARKS_POISON)
        return ir_unknown_result((const IrValue *[]){operands, operands + 1}, 2, step->width,
                                 step->line);
    Uint128 sign = ir_sign_bit(step->width);
    IrValue result = operands[0];
    if (step->variant == FLIP_SIGN) {
        result.bits ^= sign & result.known;
        result.factors[0] ^= result.marks & IR_MARK_PRODUCT ? float_sign_bit(result.format) : 0;
        return result;
    }
    result.marks &= (uint8_t)~IR_MARK_PRODUCT;
    result.bits &= ~sign;
    result.known |= sign;
    if (step->variant == COPY_SIGN) {
        result.bits |= operands[1].bits & sign;
        ir_mark_unknown(&result, ~operands[1].known & sign, operands[1].line);
    }
    if (step->flags & IR_NSZ)
        ir_apply_fast_math(&result, step->format, IR_NSZ, step->line);
    return result;
}

static Uint128 eval_compare(IrStep *step, const Uint128 *in) {
    return step->variant >> float_compare(step->format, A, B) & 1;
}

static Uint128 eval_class(IrStep *step, const Uint128 *in) {
    return (ir_float_class(step->format, A) & B) != 0;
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
    bool is_unspecified =
        (MAX_OF(a, b) == FLOAT_SIGNALLING_NAN && MIN_OF(a, b) < FLOAT_QUIET_NAN) ||
        (a == FLOAT_ZERO && b == FLOAT_ZERO && A != B);
    return ir_unspecified_if(step, is_unspecified, eval_minimumnum(step, in));
}

static Uint128 eval_round(IrStep *step, const Uint128 *in) {
    return float_round_to_integral(step->format, (FloatMode){(Rounding)step->variant}, A);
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

static Uint128 eval_approximate(IrStep *step, UNUSED const Uint128 *in) {
    return ir_unspecified_if(step, true, 0);
}

static Uint128 eval_resize(IrStep *step, const Uint128 *in) {
    return float_convert(step->result.format, step->format, FLOAT_IEEE, A);
}

static IrValue refine_resize(IrStep *step, const IrValue *const *in) {
    IrValue result = ir_compute(step, in);
    if (step->result.width < step->width)
        return unless_fusing_differs(step, result, in[0], false, float_sign_bit(step->format));
    if (ir_is_known(&result) && in[0]->marks & IR_MARK_PRODUCT) {
        Uint128 bits = result.bits;
        result = *in[0];
        result.bits = bits;
    }
    return result;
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

const IrEval ir_round_eval = {eval_round, IR_MATH};
const IrEval ir_minnum_eval = {eval_minnum, IR_MATH};
const IrEval ir_class_eval = {eval_class, IR_MATH};
const IrEval ir_approximate_eval = {eval_approximate};

#define MATH(function) EVAL(function, IR_MATH)
#define ROUNDED(function, refine) EVAL(function, IR_MATH | IR_ROUNDS, refine)

#define OPERATION(name, signature, eval, variant, family, ...)                                     \
    ROW(name, signature, eval, variant, family, IR_ALL_CHIPS, IR_FLOATS, 0, IR_FAST_MATH,          \
        __VA_ARGS__)
#define BINARY(name, eval, variant, frequency)                                                     \
    OPERATION(name, "T(T,T)", eval, variant, FLOAT, .action = IR_DO_BINARY, frequency)
#define FCMP(predicate, variant, frequency)                                                        \
    OPERATION("fcmp " predicate, "B(T,T)", MATH(eval_compare), variant, COMPARE,                   \
              .action = IR_DO_BINARY, frequency)
#define COMPARE(predicate, variant) FCMP(predicate, variant, DRAWN(RARE))
#define INTRINSIC(name, ...) OPERATION("llvm." name, __VA_ARGS__, .action = IR_DO_PLAIN)
#define APPROXIMATE(name, signature)                                                               \
    INTRINSIC(name, signature, &ir_approximate_eval, 0, APPROXIMATE)
#define CAST(name, signature, eval, variant, to, from, ...)                                        \
    ROW(name, signature, eval, variant, CAST, IR_ALL_CHIPS, to, from, __VA_ARGS__,                 \
        .action = IR_DO_CAST)
#define SATURATE(name, sign)                                                                       \
    ROW("llvm." name, "T(U)", MATH(eval_to_integer), SATURATING | (sign), CAST, IR_ALL_CHIPS,      \
        IR_INTEGERS, IR_FLOATS, DRAWN(UNCOMMON))
/* NVPTX has no library to call for these. */
#define ROUND_TO_INTEGER(name, rounding, widths)                                                   \
    ROW("llvm." name, "T(U)", MATH(eval_round_to_integer), rounding, FLOAT_PARTIAL,                \
        IR_X86 | IR_AMD, SCALAR(widths), SCALAR(IR_FLOAT), .since = 22,                            \
        DOMAINS(IR_IN_SIGNED_RANGE), DRAWN(RAREST))
#define REDUCTION(name, signature, function, traits, variant, ...)                                 \
    ROW("llvm.vector.reduce." name, signature, EVAL(function, IR_MATH | IR_FOLDS | (traits)),      \
        variant, __VA_ARGS__, .chips = IR_ALL_CHIPS, .types = IR_FLOAT | IR_VECTOR,                \
        .flags = IR_FAST_MATH, DRAWN(RARE))
#define ATOMIC(name, function, variant, llvm)                                                      \
    ROW("atomicrmw " name, "T(U,T)", MATH(function), variant, ATOMIC, IR_ALL_CHIPS, IR_FLOATS,     \
        SCALAR(IR_POINTER), ATOMIC_FLAGS | IR_IGNORE_DENORMAL_MODE, .action = IR_DO_UPDATE,        \
        .since = llvm)

static const IrOp rows[] = {
    BINARY("fadd", ROUNDED(eval_add, refine_add), ADD, DRAWN(COMMON)),
    BINARY("fsub", ROUNDED(eval_add, refine_add), SUBTRACT, DRAWN(COMMON)),
    BINARY("fmul", ROUNDED(eval_multiply, refine_multiply), 0, DRAWN(COMMON)),
    BINARY("fdiv", ROUNDED(eval_divide, refine_divide), 0, DRAWN(UNCOMMON)),
    BINARY("frem", ROUNDED(eval_remainder, NULL), 0, DRAWN(UNCOMMON)),
    OPERATION("fneg", "T(T)", ELEMENT(eval_sign), FLIP_SIGN, FLOAT, .action = IR_DO_PLAIN),
    INTRINSIC("fabs", "T(T)", ELEMENT(eval_sign), CLEAR_SIGN, FLOAT),
    INTRINSIC("copysign", "T(T,T)", ELEMENT(eval_sign), COPY_SIGN, FLOAT,
              DOMAINS(IR_ANY, IR_NAN_SPECIFIED)),
    INTRINSIC("sqrt", "T(T)", ROUNDED(eval_root, refine_root), 0, FLOAT, DRAWN(UNCOMMON)),
    INTRINSIC("fma", "T(T,T,T)", ROUNDED(eval_fma, refine_fma), 0, FLOAT, DRAWN(COMMON)),
    INTRINSIC("fmuladd", "T(T,T,T)", ROUNDED(eval_multiply_add, refine_fma), 0, FLOAT_PARTIAL,
              DOMAINS(IR_SMALL_WHOLE, IR_SMALL_WHOLE), DRAWN(COMMON)),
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
    ROW("llvm.ldexp", "T(T,U)", ROUNDED(eval_ldexp, NULL), 0, FLOAT, IR_ALL_CHIPS, IR_FLOATS,
        IR_INTEGERS, IR_FAST_MATH, DOMAINS(IR_ANY, IR_EXPONENT), DRAWN(UNCOMMON)),
    ROW("llvm.frexp", "{T,U}(T)", MATH(eval_frexp), 0, FLOAT_PARTIAL, IR_ALL_CHIPS, IR_FLOATS,
        IR_I16 | IR_I32 | IR_SCALAR | IR_VECTOR, DOMAINS(IR_FINITE), DRAWN(UNCOMMON)),

    APPROXIMATE("sin", "T(T)"),
    APPROXIMATE("cos", "T(T)"),
    APPROXIMATE("exp", "T(T)"),
    APPROXIMATE("exp2", "T(T)"),
    APPROXIMATE("exp10", "T(T)"),
    APPROXIMATE("log", "T(T)"),
    APPROXIMATE("log2", "T(T)"),
    APPROXIMATE("log10", "T(T)"),
    APPROXIMATE("pow", "T(T,T)"),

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

    CAST("fptrunc", "T(U)<", ROUNDED(eval_resize, refine_resize), 0, IR_FLOATS, IR_FLOATS,
         IR_FAST_MATH, DRAWN(COMMON)),
    CAST("fpext", "T(U)>", EVAL(eval_resize, IR_MATH, refine_resize), 0, IR_FLOATS, IR_FLOATS,
         IR_FAST_MATH, DRAWN(COMMON)),
    CAST("fptoui", "T(U)", MATH(eval_to_integer), UNSIGNED, IR_INTEGERS, IR_FLOATS, 0,
         DOMAINS(IR_IN_RANGE)),
    CAST("fptosi", "T(U)", MATH(eval_to_integer), SIGNED, IR_INTEGERS, IR_FLOATS, 0,
         DOMAINS(IR_IN_SIGNED_RANGE)),
    CAST("uitofp", "T(U)", EVAL(eval_from_integer), UNSIGNED, IR_FLOATS, IR_INTEGERS, IR_NNEG),
    CAST("sitofp", "T(U)", EVAL(eval_from_integer), SIGNED, IR_FLOATS, IR_INTEGERS, 0),
    SATURATE("fptoui.sat", UNSIGNED),
    SATURATE("fptosi.sat", SIGNED),
    ROUND_TO_INTEGER("lround", ROUND_NEAREST_AWAY, IR_I32 | IR_I64),
    ROUND_TO_INTEGER("llround", ROUND_NEAREST_AWAY, IR_I64),
    ROUND_TO_INTEGER("lrint", ROUND_NEAREST_EVEN, IR_I32 | IR_I64),
    ROUND_TO_INTEGER("llrint", ROUND_NEAREST_EVEN, IR_I64),

    REDUCTION("fadd", "E(E,T)", eval_add, IR_ROUNDS, ADD, REDUCE),
    REDUCTION("fmul", "E(E,T)", eval_multiply, IR_ROUNDS, 0, REDUCE),
    REDUCTION("fmin", "E(T)", eval_minnum, 0, LEAST, FLOAT_PARTIAL, DOMAINS(IR_NONZERO)),
    REDUCTION("fmax", "E(T)", eval_minnum, 0, GREATEST, FLOAT_PARTIAL, DOMAINS(IR_NONZERO)),
    REDUCTION("fminimum", "E(T)", eval_minimum, 0, LEAST, REDUCE),
    REDUCTION("fmaximum", "E(T)", eval_minimum, 0, GREATEST, REDUCE),

    ATOMIC("fadd", eval_add, ADD, 0),
    ATOMIC("fsub", eval_add, SUBTRACT, 0),
    ATOMIC("fmin", eval_minnum, LEAST, 0),
    ATOMIC("fmax", eval_minnum, GREATEST, 0),
    ATOMIC("fminimum", eval_minimum, LEAST, 22),
    ATOMIC("fmaximum", eval_minimum, GREATEST, 22),
};

const IrOpGroup ir_float_ops = {rows, COUNT_OF(rows)};
