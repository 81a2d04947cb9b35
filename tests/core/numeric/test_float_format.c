#include <math.h>

#include "tests/core/numeric/float_model.h"

enum { SAMPLES = 5000 };

TEST(landmarks_have_their_published_bits) {
    static const struct {
        const char *name;
        unsigned width;
        uint64_t one, largest, infinity, nan;
    } rows[FLOAT_FORMAT_COUNT] = {
        {"f64", 64, 0x3ff0000000000000, 0x7fefffffffffffff, 0x7ff0000000000000, INT64_MAX},
        {"f32", 32, 0x3f800000, 0x7f7fffff, 0x7f800000, 0x7fffffff},
        {"tf32", 19, 0x1fc00, 0x3fbff, 0x3fc00, 0x3ffff},
        {"f16", 16, 0x3c00, 0x7bff, 0x7c00, 0x7fff},
        {"bf16", 16, 0x3f80, 0x7f7f, 0x7f80, 0x7fff},
        {"e4m3", 8, 0x38, 0x7e, 0x7f, 0x7f},
        {"e5m2", 8, 0x3c, 0x7b, 0x7c, 0x7f},
        {"e4m3fnuz", 8, 0x40, 0x7f, 0x80, 0x80},
        {"e5m2fnuz", 8, 0x40, 0x7f, 0x80, 0x80},
        {"e2m3", 6, 0x08, 0x1f, 0x1f, 0x1f},
        {"e3m2", 6, 0x0c, 0x1f, 0x1f, 0x1f},
        {"e2m1", 4, 0x2, 0x7, 0x7, 0x7},
        {"ue8m0", 8, 0x7f, 0xfe, 0xff, 0xff},
    };
    EACH_FORMAT(format) {
        assert_string_equal(float_format_name(format), rows[format].name);
        assert_int_equal(float_width(format), rows[format].width);
        assert_int_equal(float_one(format), rows[format].one);
        assert_int_equal(float_largest(format), rows[format].largest);
        assert_int_equal(float_infinity(format), rows[format].infinity);
        assert_int_equal(float_nan(format), rows[format].nan);
    }
}

static void check_class(FloatFormat format, uint64_t bits) {
    double value = model_value(format, bits);
    assert_int_equal(float_is_nan(format, bits), isnan(value) != 0);
    if (isnan(value))
        return;
    FloatClass class = float_classify(format, bits);
    assert_int_equal(class == FLOAT_ZERO, value == 0);
    assert_int_equal(class == FLOAT_SUBNORMAL, model_is_subnormal(format, value));
    assert_int_equal(class == FLOAT_INFINITE, isinf(value) != 0);
    assert_int_equal(float_is_negative(format, bits), signbit(value) != 0);
}

TEST(classes_follow_the_value) {
    EACH_FORMAT(format)
        visit_values(format, SAMPLES, check_class);
}

TEST(only_ieee_formats_have_signalling_nans) {
    assert_int_equal(float_classify(FLOAT_F32, 0x7fc00000), FLOAT_QUIET_NAN);
    assert_int_equal(float_classify(FLOAT_F32, 0xffbfffff), FLOAT_SIGNALLING_NAN);
    assert_int_equal(float_classify(FLOAT_E5M2, 0x7d), FLOAT_SIGNALLING_NAN);
    assert_int_equal(float_classify(FLOAT_E4M3, 0xff), FLOAT_QUIET_NAN);
    assert_int_equal(float_classify(FLOAT_E4M3_FNUZ, 0x80), FLOAT_QUIET_NAN);
    assert_int_equal(float_classify(FLOAT_UE8M0, 0xff), FLOAT_QUIET_NAN);
}

static void check_limiters(FloatFormat format, uint64_t bits) {
    double value = model_value(format, bits);
    uint64_t flushed = float_from_double(format, model_operand(format, bits, true));
    assert_int_equal(float_flush(format, bits), isnan(value) ? bits : flushed);
    assert_int_equal(float_clamp_unit(format, bits),
                     value > 0 ? float_from_double(format, fmin(value, 1)) : 0);
    assert_int_equal(float_relu(format, bits), isnan(value) ? float_nan(format)
                                               : value > 0  ? bits
                                                            : 0);
}

TEST(flush_clamp_and_relu_follow_the_value) {
    EACH_FORMAT(format)
        visit_values(format, SAMPLES, check_limiters);
}

static void check_order(FloatFormat format, uint64_t a, uint64_t b) {
    double x = model_value(format, a), y = model_value(format, b);
    FloatOrder order = float_compare(format, a, b);
    assert_int_equal(order == FLOAT_LESS, x < y);
    assert_int_equal(order == FLOAT_EQUAL, x == y);
    assert_int_equal(order == FLOAT_GREATER, x > y);

    MPFR_DECL_INIT(first, MODEL_PRECISION);
    MPFR_DECL_INIT(second, MODEL_PRECISION);
    MPFR_DECL_INIT(chosen, MODEL_PRECISION);
    mpfr_set_d(first, x, MPFR_RNDZ);
    mpfr_set_d(second, y, MPFR_RNDZ);
    mpfr_min(chosen, first, second, MPFR_RNDZ);
    assert_int_equal(float_min(format, a, b),
                     float_from_double(format, mpfr_get_d(chosen, MPFR_RNDZ)));
    mpfr_max(chosen, first, second, MPFR_RNDZ);
    assert_int_equal(float_max(format, a, b),
                     float_from_double(format, mpfr_get_d(chosen, MPFR_RNDZ)));
}

TEST(order_min_and_max_agree_with_mpfr) {
    Random random = random_seeded(1);
    EACH_FORMAT(format) {
        for (unsigned i = 0; i < SAMPLES; i++) {
            uint64_t a = float_random_edge(format, &random);
            check_order(format, a, float_random_edge(format, &random));
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(landmarks_have_their_published_bits),
        cmocka_unit_test(classes_follow_the_value),
        cmocka_unit_test(only_ieee_formats_have_signalling_nans),
        cmocka_unit_test(flush_clamp_and_relu_follow_the_value),
        cmocka_unit_test(order_min_and_max_agree_with_mpfr),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
