#include "tests/core/numeric/float_model.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>

typedef enum Family {
    IEEE,
    NAN_AT_TOP, /* all ones is NaN; no infinity */
    FNUZ,       /* -0 is NaN; no infinity */
    ALL_FINITE,
    SCALE, /* all ones is NaN; no infinity, sign, zero or subnormal */
} Family;

typedef struct Format {
    unsigned exponent_bits, mantissa_bits;
    int bias;
    Family family;
    double least_normal, largest;
} Format;

static const Format formats[FLOAT_FORMAT_COUNT] = {
    [FLOAT_F64] = {11, 52, 1023, IEEE, DBL_MIN, DBL_MAX},
    [FLOAT_F32] = {8, 23, 127, IEEE, 0x1p-126, 0x1.fffffep127},
    [FLOAT_TF32] = {8, 10, 127, IEEE, 0x1p-126, 0x1.ffcp127},
    [FLOAT_F16] = {5, 10, 15, IEEE, 0x1p-14, 65504},
    [FLOAT_BF16] = {8, 7, 127, IEEE, 0x1p-126, 0x1.fep127},
    [FLOAT_E4M3] = {4, 3, 7, NAN_AT_TOP, 0x1p-6, 448},
    [FLOAT_E5M2] = {5, 2, 15, IEEE, 0x1p-14, 57344},
    [FLOAT_E4M3_FNUZ] = {4, 3, 8, FNUZ, 0x1p-7, 240},
    [FLOAT_E5M2_FNUZ] = {5, 2, 16, FNUZ, 0x1p-15, 57344},
    [FLOAT_E2M3] = {2, 3, 1, ALL_FINITE, 1, 7.5},
    [FLOAT_E3M2] = {3, 2, 3, ALL_FINITE, 0.25, 28},
    [FLOAT_E2M1] = {2, 1, 1, ALL_FINITE, 1, 6},
    [FLOAT_UE8M0] = {8, 0, 127, SCALE, 0x1p-127, 0x1p127},
};

static const double not_a_number = (double)NAN;

double model_value(FloatFormat format, uint64_t bits) {
    const Format *spec = &formats[format];
    uint64_t mantissa = bit_field(bits, 0, spec->mantissa_bits);
    uint64_t field = bit_field(bits, spec->mantissa_bits, spec->exponent_bits);
    uint64_t sign = bits >> (spec->mantissa_bits + spec->exponent_bits);
    REQUIRE(sign <= (spec->family != SCALE));
    if (spec->family == IEEE && field == low_mask(spec->exponent_bits))
        return mantissa ? not_a_number : sign ? -HUGE_VAL : HUGE_VAL;
    if (spec->family == FNUZ && sign && !field && !mantissa)
        return not_a_number;
    if (field || spec->family == SCALE)
        mantissa += UINT64_C(1) << spec->mantissa_bits;
    else
        field = 1;
    double magnitude = ldexp((double)mantissa, (int)field - spec->bias - (int)spec->mantissa_bits);
    if (magnitude > spec->largest)
        return not_a_number;
    return sign ? -magnitude : magnitude;
}

bool model_is_subnormal(FloatFormat format, double value) {
    return value != 0 && fabs(value) < formats[format].least_normal;
}

static double zero_like(const Format *spec, double value) {
    if (spec->family == SCALE)
        return spec->least_normal;
    return spec->family == FNUZ ? 0 : copysign(0, value);
}

double model_operand(FloatFormat format, uint64_t bits, bool flush_inputs) {
    double value = model_value(format, bits);
    return flush_inputs && model_is_subnormal(format, value) ? copysign(0, value) : value;
}

bool same_value(double a, double b) {
    return isnan(a) ? isnan(b) : a == b && !signbit(a) == !signbit(b);
}

void model_round_to_integer(mpfr_ptr result, mpfr_srcptr value, Rounding rounding) {
    static int (*const functions[])(mpfr_ptr, mpfr_srcptr) = {
        [ROUND_NEAREST_EVEN] = mpfr_roundeven,
        [ROUND_TOWARD_ZERO] = mpfr_trunc,
        [ROUND_DOWN] = mpfr_floor,
        [ROUND_UP] = mpfr_ceil,
        [ROUND_NEAREST_AWAY] = mpfr_round,
    };
    functions[rounding](result, value);
}

/* Rounds to odd at the model's precision, which a second, coarser rounding cannot tell from exact.
 */
static void evaluate(const Operation *operation, const Exact *exact) {
    bool inexact = operation->expected(exact, MPFR_RNDZ) != 0;
    if (inexact && mpfr_min_prec(exact->result) < MODEL_PRECISION)
        (mpfr_signbit(exact->result) ? mpfr_nextbelow : mpfr_nextabove)(exact->result);
    if (mpfr_zero_p(exact->result) && exact->rounding == ROUND_DOWN)
        operation->expected(exact, MPFR_RNDD); /* for the sign of a sum that cancels */
    mpfr_mul_2si(exact->result, exact->result, exact->sample->scale, MPFR_RNDZ);
}

typedef struct Rounded {
    double value; /* infinite on an overflow that the rounding does not hold back */
    bool was_tiny;
} Rounded;

/* Overwrites `value`. */
static Rounded round_to_format(const Format *spec, mpfr_ptr value, Rounding rounding) {
    if (spec->family == SCALE)
        mpfr_abs(value, value, MPFR_RNDZ);
    if (!mpfr_regular_p(value))
        return (Rounded){mpfr_get_d(value, MPFR_RNDZ), false};
    long exponent = mpfr_get_exp(value) - 1, least_exponent = ilogb(spec->least_normal);
    long last_place = MAX_OF(exponent, least_exponent) - (long)spec->mantissa_bits;
    mpfr_mul_2si(value, value, -last_place, MPFR_RNDZ);
    model_round_to_integer(value, value, rounding);
    mpfr_mul_2si(value, value, last_place, MPFR_RNDZ);

    double rounded = mpfr_get_d(value, MPFR_RNDA);
    bool held_back =
        rounding == ROUND_TOWARD_ZERO || rounding == (rounded > 0 ? ROUND_DOWN : ROUND_UP);
    if (fabs(rounded) > spec->largest)
        rounded = copysign(held_back ? spec->largest : HUGE_VAL, rounded);
    return (Rounded){rounded, exponent < least_exponent};
}

static double apply_mode(const Format *spec, Rounded rounded, FloatMode mode) {
    double value = rounded.value;
    if (isnan(value))
        return spec->family == ALL_FINITE ? spec->largest : value;
    if (isinf(value) && (mode.saturate_finite || spec->family == ALL_FINITE))
        return copysign(spec->largest, value);
    if (isinf(value))
        return spec->family == IEEE ? value : not_a_number;
    bool flushes =
        mode.flush_result == FLUSH_BEFORE_ROUNDING
            ? rounded.was_tiny
            : mode.flush_result == FLUSH_AFTER_ROUNDING && fabs(value) < spec->least_normal;
    return flushes || value == 0 ? zero_like(spec, value) : value;
}

/* Few of a sample's modes differ in their result, so the last one is worth keeping. */
typedef struct LastResult {
    uint64_t bits;
    double value;
} LastResult;

static void check_mode(const Operation *operation, const Sample *sample, FloatMode mode,
                       Rounded rounded, LastResult *last) {
    double expected = apply_mode(&formats[sample->to], rounded, mode);
    uint64_t bits = operation->actual(sample, mode);
    if (bits != last->bits)
        *last = (LastResult){bits, model_value(sample->to, bits)};
    if (same_value(last->value, expected) && (!isnan(expected) || bits == float_nan(sample->to)))
        return;
    fail_msg("%s(%#" PRIx64 ", %#" PRIx64 ", %#" PRIx64 ") * 2^%d from %s to %s, rounding %d, "
             "flush_result %d, flush_inputs %d, saturate_finite %d: got %#" PRIx64 " (%a), not %a",
             operation->name, sample->operands[0], sample->operands[1], sample->operands[2],
             sample->scale, float_format_name(sample->from), float_format_name(sample->to),
             mode.rounding, mode.flush_result, mode.flush_inputs, mode.saturate_finite, bits,
             last->value, expected);
}

static Rounded expect(const Operation *operation, const Sample *sample, FloatMode mode) {
    MPFR_DECL_INIT(result, MODEL_PRECISION);
    MPFR_DECL_INIT(a, DBL_MANT_DIG);
    MPFR_DECL_INIT(b, DBL_MANT_DIG);
    MPFR_DECL_INIT(c, DBL_MANT_DIG);
    mpfr_ptr operands[MODEL_OPERANDS] = {a, b, c};
    REQUIRE(operation->operand_count <= MODEL_OPERANDS);
    for (unsigned i = 0; i < operation->operand_count; i++)
        mpfr_set_d(operands[i], model_operand(sample->from, sample->operands[i], mode.flush_inputs),
                   MPFR_RNDZ);
    evaluate(operation, &(Exact){result, a, b, c, sample, mode.rounding});
    return round_to_format(&formats[sample->to], result, mode.rounding);
}

static void check_result_modes(const Operation *operation, const Sample *sample, FloatMode mode,
                               Rounded rounded, LastResult *last) {
    for (mode.flush_result = 0; mode.flush_result <= FLUSH_BEFORE_ROUNDING; mode.flush_result++)
        for (int saturates = 0; saturates <= 1; saturates++) {
            mode.saturate_finite = saturates;
            check_mode(operation, sample, mode, rounded, last);
        }
}

void model_check(const Operation *operation, const Sample *sample) {
    LastResult last = {0, model_value(sample->to, 0)};
    if (operation->takes_no_mode) {
        check_mode(operation, sample, FLOAT_IEEE, expect(operation, sample, FLOAT_IEEE), &last);
        return;
    }
    bool has_subnormal = false;
    REQUIRE(operation->operand_count <= MODEL_OPERANDS);
    for (unsigned i = 0; i < operation->operand_count; i++)
        has_subnormal |=
            model_is_subnormal(sample->from, model_value(sample->from, sample->operands[i]));
    EACH_ROUNDING(rounding) {
        FloatMode mode = {.rounding = rounding};
        Rounded rounded = expect(operation, sample, mode);
        check_result_modes(operation, sample, mode, rounded, &last);
        mode.flush_inputs = true;
        if (has_subnormal)
            rounded = expect(operation, sample, mode);
        check_result_modes(operation, sample, mode, rounded, &last);
    }
}

void visit_values(FloatFormat format, unsigned samples, VisitValue *visit) {
    if (float_width(format) <= 16) {
        for (uint64_t bits = 0; bits <= low_mask(float_width(format)); bits++)
            visit(format, bits);
        return;
    }
    Random random = random_seeded(format);
    for (unsigned i = 0; i < samples; i++)
        visit(format, float_random_edge(format, &random));
}
