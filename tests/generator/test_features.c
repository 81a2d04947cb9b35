#include "generator/features.h"
#include "tests/support/test.h"

enum { DRAWS = 2000 };

TEST(names_are_found_again) {
    for (Feature feature = 0; feature < FEATURE_COUNT; feature++) {
        Feature found;
        assert_true(feature_parse(feature_name(feature), &found));
        assert_int_equal(found, feature);
    }
    Feature found;
    assert_false(feature_parse("", &found));
    assert_false(feature_parse("f1", &found));
}

TEST(a_mix_keeps_to_what_is_allowed) {
    Random random = random_seeded(1);
    for (uint32_t i = 0; i < DRAWS; i++) {
        FeatureSet allowed = random_next(&random) & FEATURES_ALL;
        FeatureMix mix = feature_mix_draw(&random, allowed, 0, 0);
        assert_int_equal(mix.enabled & ~allowed, 0);
        assert_int_equal((mix.enabled & FEATURES_STRAIGHT_LINE) != 0,
                         (allowed & FEATURES_STRAIGHT_LINE) != 0);
        for (Feature feature = 0; feature < FEATURE_COUNT; feature++)
            assert_int_equal(mix.weights[feature] > 0, (mix.enabled & FEATURE_BIT(feature)) != 0);
    }
}

TEST(matrices_get_full_warps) {
    Random random = random_seeded(2);
    FeatureSet both = FEATURE_BIT(FEATURE_MATRIX) | FEATURE_BIT(FEATURE_PARTIAL_WARPS);
    for (uint32_t i = 0; i < DRAWS; i++)
        assert_int_not_equal(feature_mix_draw(&random, FEATURES_ALL, 0, 0).enabled & both, both);
}

TEST(a_pick_is_among_the_features_asked_for) {
    Random random = random_seeded(3);
    FeatureMix mix = feature_mix_draw(&random, FEATURE_BIT(FEATURE_F16), 0, 0);
    assert_int_equal(feature_mix_pick(&mix, &random, FEATURES_FLOATS), FEATURE_F16);
    assert_int_equal(feature_mix_pick(&mix, &random, FEATURES_LOCKSTEP), FEATURE_COUNT);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_are_found_again),
        cmocka_unit_test(a_mix_keeps_to_what_is_allowed),
        cmocka_unit_test(matrices_get_full_warps),
        cmocka_unit_test(a_pick_is_among_the_features_asked_for),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
