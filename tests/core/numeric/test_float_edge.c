#include "tests/core/numeric/float_model.h"

enum { DRAWS = 20000, ONE_PERCENT = DRAWS / 100 };

TEST(draws_fit_the_format_and_reach_its_landmarks) {
    EACH_FORMAT(format) {
        uint64_t sign = float_sign_bit(format), largest = float_largest(format);
        const uint64_t landmarks[] = {0,
                                      sign,
                                      1,
                                      float_least_normal(format),
                                      largest,
                                      sign | largest,
                                      float_infinity(format),
                                      float_nan(format)};
        bool seen[COUNT_OF(landmarks)] = {false};
        unsigned nans = 0;
        Random random = random_seeded(format);
        for (unsigned draw = 0; draw < DRAWS; draw++) {
            uint64_t bits = float_random_edge(format, &random);
            assert_true(bits <= low_mask(float_width(format)));
            nans += float_is_nan(format, bits);
            for (size_t i = 0; i < COUNT_OF(landmarks); i++)
                seen[i] |= bits == landmarks[i];
        }
        for (size_t i = 0; i < COUNT_OF(landmarks); i++)
            assert_true(seen[i]);
        /* NaN spreads through a kernel and hides what else went wrong. */
        assert_true(nans < 7 * ONE_PERCENT);
    }
}

TEST(f32_draws_often_tie_in_each_narrower_format) {
    const FloatMode away = {.rounding = ROUND_NEAREST_AWAY};
    for (FloatFormat narrow = FLOAT_TF32; narrow <= FLOAT_E2M1; narrow++) {
        Random random = random_seeded(narrow);
        unsigned ties = 0; /* those that go down to even: about half */
        for (unsigned draw = 0; draw < DRAWS; draw++) {
            uint64_t bits = float_random_edge(FLOAT_F32, &random);
            ties += float_convert(narrow, FLOAT_F32, away, bits) !=
                    float_convert(narrow, FLOAT_F32, FLOAT_IEEE, bits);
        }
        assert_in_range(ties, ONE_PERCENT / 2, DRAWS);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(draws_fit_the_format_and_reach_its_landmarks),
        cmocka_unit_test(f32_draws_often_tie_in_each_narrower_format),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
