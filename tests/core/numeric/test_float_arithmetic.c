#include "tests/core/numeric/float_model.h"

enum { SAMPLES_PER_BIT = 120 };

#define UNARY(name, mpfr_function)                                                                 \
    static uint64_t actual_##name(const Sample *sample, FloatMode mode) {                          \
        return float_##name(sample->to, mode, sample->operands[0]);                                \
    }                                                                                              \
    static int expected_##name(const Exact *exact, mpfr_rnd_t direction) {                         \
        return mpfr_function(exact->result, exact->a, direction);                                  \
    }

#define BINARY(name)                                                                               \
    static uint64_t actual_##name(const Sample *sample, FloatMode mode) {                          \
        return float_##name(sample->to, mode, sample->operands[0], sample->operands[1]);           \
    }                                                                                              \
    static int expected_##name(const Exact *exact, mpfr_rnd_t direction) {                         \
        return mpfr_##name(exact->result, exact->a, exact->b, direction);                          \
    }

/* MPFR departs from IEEE 754 here, and gives +infinity for -0. */
static int reciprocal_root(mpfr_ptr result, mpfr_srcptr a, mpfr_rnd_t direction) {
    return mpfr_zero_p(a) ? mpfr_ui_div(result, 1, a, direction)
                          : mpfr_rec_sqrt(result, a, direction);
}

UNARY(sqrt, mpfr_sqrt)
UNARY(rsqrt, reciprocal_root)
BINARY(add)
BINARY(sub)
BINARY(mul)
BINARY(div)

static uint64_t actual_rem(const Sample *sample, UNUSED FloatMode mode) {
    return float_rem(sample->to, sample->operands[0], sample->operands[1]);
}

static int expected_rem(const Exact *exact, mpfr_rnd_t direction) {
    return mpfr_fmod(exact->result, exact->a, exact->b, direction);
}

static uint64_t actual_fma(const Sample *sample, FloatMode mode) {
    const uint64_t *operands = sample->operands;
    return float_fma(sample->to, mode, operands[0], operands[1], operands[2]);
}

static uint64_t actual_fma_scaled(const Sample *sample, FloatMode mode) {
    const uint64_t *operands = sample->operands;
    return float_fma_scaled(sample->to, sample->from, mode, operands[0], operands[1], operands[2],
                            sample->scale);
}

static int expected_fma(const Exact *exact, mpfr_rnd_t direction) {
    return mpfr_fma(exact->result, exact->a, exact->b, exact->c, direction);
}

static uint64_t near_either_sign(FloatFormat format, Random *random, uint64_t bits) {
    bits += random_between(random, 0, 4);
    bits = (bits - 2) & low_mask(float_width(format));
    return random_percent(random, 50) ? bits ^ float_sign_bit(format) : bits;
}

/* Independent operands rarely cancel or have an exact root, so some are made to. */
static Sample draw_sample(FloatFormat format, Random *random) {
    Sample sample = {format, format};
    uint64_t *operands = sample.operands;
    for (unsigned i = 0; i < MODEL_OPERANDS; i++)
        operands[i] = random_percent(random, 85)
                          ? float_random_edge(format, random)
                          : random_next(random) & low_mask(float_width(format));
    if (random_percent(random, 10))
        operands[0] = float_mul(format, FLOAT_IEEE, operands[2], operands[2]);
    if (random_percent(random, 15))
        operands[1] = near_either_sign(format, random, operands[0]);
    if (random_percent(random, 30))
        operands[2] = near_either_sign(format, random,
                                       float_mul(format, FLOAT_IEEE, operands[0], operands[1]));
    return sample;
}

static void check_samples(const Operation *operation) {
    EACH_FORMAT(format) {
        Random random = random_seeded(format);
        for (unsigned i = 0; i < SAMPLES_PER_BIT * float_width(format); i++) {
            Sample sample = draw_sample(format, &random);
            model_check(operation, &sample);
        }
    }
}

TEST(sums_agree_with_mpfr) {
    check_samples(&(Operation){"add", 2, actual_add, expected_add});
    check_samples(&(Operation){"sub", 2, actual_sub, expected_sub});
}

TEST(products_agree_with_mpfr) {
    check_samples(&(Operation){"mul", 2, actual_mul, expected_mul});
}

TEST(quotients_and_remainders_agree_with_mpfr) {
    check_samples(&(Operation){"div", 2, actual_div, expected_div});
    check_samples(&(Operation){"rem", 2, actual_rem, expected_rem, .takes_no_mode = true});
}

TEST(roots_agree_with_mpfr) {
    check_samples(&(Operation){"sqrt", 1, actual_sqrt, expected_sqrt});
    check_samples(&(Operation){"rsqrt", 1, actual_rsqrt, expected_rsqrt});
}

TEST(fma_agrees_with_mpfr) {
    check_samples(&(Operation){"fma", 3, actual_fma, expected_fma});
}

TEST(scaled_fma_agrees_with_mpfr_between_all_formats) {
    const Operation operation = {"fma_scaled", 3, actual_fma_scaled, expected_fma};
    Random random = random_seeded(1);
    EACH_FORMAT(from) {
        for (unsigned i = 0; i < SAMPLES_PER_BIT * float_width(from); i++) {
            Sample sample = draw_sample(from, &random);
            sample.to = (FloatFormat)random_below(&random, FLOAT_FORMAT_COUNT);
            int reach = random_percent(&random, 50) ? 2 : 2 * float_bias(sample.to);
            sample.scale = (int)random_between(&random, 0, 2 * (uint32_t)reach) - reach;
            model_check(&operation, &sample);
        }
    }
}

TEST(bfloat_fma_rounds_once) {
    /* A detour through f32 gives 0x3fc2. */
    assert_int_equal(float_fma(FLOAT_BF16, FLOAT_IEEE, 0x3fc0, 0x3f81, 0xb000), 0x3fc1);
}

TEST(the_flushes_differ_on_a_result_that_rounds_up_to_normal) {
    const uint64_t least_normal = 0x00800000, just_below_one = 0x3f7fffff;
    FloatMode after = {.flush_result = FLUSH_AFTER_ROUNDING};
    FloatMode before = {.flush_result = FLUSH_BEFORE_ROUNDING};
    assert_int_equal(float_mul(FLOAT_F32, after, least_normal, just_below_one), least_normal);
    assert_int_equal(float_mul(FLOAT_F32, before, least_normal, just_below_one), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sums_agree_with_mpfr),
        cmocka_unit_test(products_agree_with_mpfr),
        cmocka_unit_test(quotients_and_remainders_agree_with_mpfr),
        cmocka_unit_test(roots_agree_with_mpfr),
        cmocka_unit_test(fma_agrees_with_mpfr),
        cmocka_unit_test(scaled_fma_agrees_with_mpfr_between_all_formats),
        cmocka_unit_test(bfloat_fma_rounds_once),
        cmocka_unit_test(the_flushes_differ_on_a_result_that_rounds_up_to_normal),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
