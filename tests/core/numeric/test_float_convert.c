#include <float.h>
#include <inttypes.h>
#include <limits.h>
#include <math.h>

#include "tests/core/numeric/float_model.h"

enum { WIDE_SAMPLES = 5000, SAMPLES_PER_FORMAT = 2000 };

static int expected_unchanged(const Exact *exact, mpfr_rnd_t direction) {
    return mpfr_set(exact->result, exact->a, direction);
}

static uint64_t actual_convert(const Sample *sample, FloatMode mode) {
    return float_convert(sample->to, sample->from, mode, sample->operands[0]);
}

static void check_conversions(FloatFormat from, uint64_t bits) {
    static const Operation operation = {"convert", 1, actual_convert, expected_unchanged};
    EACH_FORMAT(to)
        model_check(&operation, &(Sample){to, from, {bits}});
}

TEST(conversions_between_all_formats_agree_with_mpfr) {
    EACH_FORMAT(from)
        visit_values(from, WIDE_SAMPLES, check_conversions);
}

static uint64_t actual_convert_scaled(const Sample *sample, FloatMode mode) {
    return float_convert_scaled(sample->to, sample->from, mode, sample->operands[0], sample->scale);
}

static uint64_t actual_ldexp(const Sample *sample, FloatMode mode) {
    return float_ldexp(sample->to, mode, sample->operands[0], sample->scale);
}

/* Mostly one that takes the value to an end of the format's range. */
static int draw_scale(const Sample *sample, Random *random) {
    int exponent, bias = float_bias(sample->to), precision = (int)float_mantissa_bits(sample->to);
    float_frexp(sample->from, sample->operands[0], &exponent);
    const int scales[] = {0, -exponent, bias - exponent, -bias - exponent,
                          -bias - precision - exponent};
    int scale = RANDOM_PICK(random, scales);
    return scale + (int)random_between(random, 0, 6) - 2;
}

TEST(scaling_agrees_with_mpfr) {
    const Operation convert = {"convert_scaled", 1, actual_convert_scaled, expected_unchanged};
    const Operation scale = {"ldexp", 1, actual_ldexp, expected_unchanged};
    Random random = random_seeded(1);
    EACH_FORMAT(from) {
        for (unsigned i = 0; i < SAMPLES_PER_FORMAT; i++) {
            Sample sample = {from, from, {float_random_edge(from, &random)}};
            sample.scale = draw_scale(&sample, &random);
            model_check(&scale, &sample);
            sample.to = (FloatFormat)random_below(&random, FLOAT_FORMAT_COUNT);
            sample.scale = draw_scale(&sample, &random);
            model_check(&convert, &sample);
        }
    }
}

TEST(extreme_scales_do_not_wrap) {
    FloatMode up = {.rounding = ROUND_UP};
    uint64_t infinity = float_infinity(FLOAT_F64), largest = float_largest(FLOAT_F64);
    assert_int_equal(float_ldexp(FLOAT_F64, up, 1, INT64_MAX), infinity);
    assert_int_equal(float_ldexp(FLOAT_F64, up, largest, INT64_MIN), 1);
    assert_int_equal(float_convert_scaled(FLOAT_F64, FLOAT_F64, up, largest, INT_MAX), infinity);
    assert_int_equal(float_fma_scaled(FLOAT_F64, FLOAT_F64, up, 1, 1, 1, INT_MIN), 1);
}

static uint64_t actual_integral(const Sample *sample, FloatMode mode) {
    return float_round_to_integral(sample->to, mode, sample->operands[0]);
}

static int expected_integral(const Exact *exact, UNUSED mpfr_rnd_t direction) {
    model_round_to_integer(exact->result, exact->a, exact->rounding);
    return 0;
}

static void check_integral(FloatFormat format, uint64_t bits) {
    static const Operation operation = {"round_to_integral", 1, actual_integral, expected_integral};
    model_check(&operation, &(Sample){format, format, {bits}});
}

TEST(rounding_to_integral_agrees_with_mpfr) {
    EACH_FORMAT(format)
        visit_values(format, WIDE_SAMPLES, check_integral);
}

static FloatToInteger expected_integer(double whole, unsigned width, bool is_signed) {
    if (isnan(whole))
        return (FloatToInteger){0, false};
    double end = ldexp(1, (int)width - is_signed);
    if (whole >= end)
        return (FloatToInteger){low_mask128(width - is_signed), false};
    if (whole < (is_signed ? -end : 0))
        return (FloatToInteger){(Uint128)is_signed << (width - 1), false};
    Uint128 magnitude = (Uint128)fabs(whole);
    return (FloatToInteger){(whole < 0 ? -magnitude : magnitude) & low_mask128(width), true};
}

static void check_integer_types(FloatFormat format, FloatMode mode, uint64_t bits) {
    static const unsigned widths[] = {1, 8, 16, 32, 64, 128};
    MPFR_DECL_INIT(value, DBL_MANT_DIG);
    mpfr_set_d(value, model_operand(format, bits, mode.flush_inputs), MPFR_RNDZ);
    model_round_to_integer(value, value, mode.rounding);
    double whole = mpfr_get_d(value, MPFR_RNDZ);
    for (size_t i = 0; i < COUNT_OF(widths); i++)
        for (int is_signed = 0; is_signed <= 1; is_signed++) {
            FloatToInteger expected = expected_integer(whole, widths[i], is_signed);
            FloatToInteger actual = float_to_integer(format, mode, bits, widths[i], is_signed);
            if (actual.bits != expected.bits || actual.in_range != expected.in_range)
                fail_msg("%s %#" PRIx64 " to %c%u, rounding %d, flush_inputs %d",
                         float_format_name(format), bits, is_signed ? 's' : 'u', widths[i],
                         mode.rounding, mode.flush_inputs);
        }
}

static void check_to_integer(FloatFormat format, uint64_t bits) {
    EACH_ROUNDING(rounding) {
        check_integer_types(format, (FloatMode){.rounding = rounding}, bits);
        check_integer_types(format, (FloatMode){.rounding = rounding, .flush_inputs = true}, bits);
    }
}

TEST(conversions_to_integers_agree_with_mpfr) {
    EACH_FORMAT(format)
        visit_values(format, WIDE_SAMPLES, check_to_integer);
}

/* How a Sample's operands hold an integer. */
enum { HIGH_HALF, LOW_HALF, IS_SIGNED };

static uint64_t actual_from_integer(const Sample *sample, FloatMode mode) {
    const uint64_t *operands = sample->operands;
    Uint128 bits = (Uint128)operands[HIGH_HALF] << 64 | operands[LOW_HALF];
    return float_from_integer(sample->to, mode, bits, operands[IS_SIGNED]);
}

static int expected_from_integer(const Exact *exact, mpfr_rnd_t direction) {
    const uint64_t *operands = exact->sample->operands;
    if (operands[IS_SIGNED])
        mpfr_set_si_2exp(exact->result, (long)operands[HIGH_HALF], 64, direction);
    else
        mpfr_set_ui_2exp(exact->result, operands[HIGH_HALF], 64, direction);
    return mpfr_add_ui(exact->result, exact->result, operands[LOW_HALF], direction);
}

/* One bit more than the format holds, at any height, so that half lie on or beside a tie. */
static Uint128 draw_integer(FloatFormat format, Random *random) {
    uint64_t digits = random_percent(random, 80) ? random_next(random) : UINT64_MAX;
    Uint128 bits = digits & low_mask(float_mantissa_bits(format) + 2);
    bits <<= random_below(random, random_percent(random, 50) ? 16 : 128);
    bits = bits + random_between(random, 0, 2) - 1;
    return random_percent(random, 30) ? -bits : bits;
}

TEST(conversions_from_integers_agree_with_mpfr) {
    const Operation operation = {"from_integer", 0, actual_from_integer, expected_from_integer};
    Random random = random_seeded(2);
    EACH_FORMAT(to) {
        for (unsigned i = 0; i < SAMPLES_PER_FORMAT; i++) {
            Uint128 bits = draw_integer(to, &random);
            model_check(&operation,
                        &(Sample){to, to, {(uint64_t)(bits >> 64), (uint64_t)bits, i % 2}});
        }
    }
}

TEST(an_integer_rounds_once_to_bfloat) {
    /* A detour through f32 gives 0x4b80. */
    assert_int_equal(float_from_integer(FLOAT_BF16, FLOAT_IEEE, 0x01010001, true), 0x4b81);
}

static void check_frexp(FloatFormat format, uint64_t bits) {
    int exponent, expected_exponent = 0;
    double value = model_value(format, bits);
    double expected = isfinite(value) ? frexp(value, &expected_exponent) : value;
    double fraction = model_value(format, float_frexp(format, bits, &exponent));
    assert_int_equal(exponent, expected_exponent);
    if (model_is_subnormal(format, expected))
        assert_true(fabs(fraction) >= 0.5 && fabs(fraction) <= fabs(expected));
    else
        assert_true(same_value(fraction, expected));
}

TEST(frexp_agrees_with_the_c_library) {
    EACH_FORMAT(format)
        visit_values(format, WIDE_SAMPLES, check_frexp);
}

static void check_round_trip(FloatFormat format, uint64_t bits) {
    double value = float_to_double(format, bits);
    assert_true(same_value(value, model_value(format, bits)));
    assert_int_equal(float_from_double(format, value), isnan(value) ? float_nan(format) : bits);
}

TEST(every_value_survives_a_trip_through_double) {
    EACH_FORMAT(format)
        visit_values(format, WIDE_SAMPLES, check_round_trip);
    assert_int_equal(float_from_double(FLOAT_F32, 0.1), 0x3dcccccd);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(conversions_between_all_formats_agree_with_mpfr),
        cmocka_unit_test(scaling_agrees_with_mpfr),
        cmocka_unit_test(extreme_scales_do_not_wrap),
        cmocka_unit_test(rounding_to_integral_agrees_with_mpfr),
        cmocka_unit_test(conversions_to_integers_agree_with_mpfr),
        cmocka_unit_test(conversions_from_integers_agree_with_mpfr),
        cmocka_unit_test(an_integer_rounds_once_to_bfloat),
        cmocka_unit_test(frexp_agrees_with_the_c_library),
        cmocka_unit_test(every_value_survives_a_trip_through_double),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
