#include "core/numeric/integer.h"
#include "tests/support/test.h"

TEST(masks_take_any_width) {
    assert_int_equal(low_mask(0), 0);
    assert_int_equal(low_mask(63), INT64_MAX);
    assert_int_equal(low_mask(64), UINT64_MAX);
    assert_int_equal(low_mask(300), UINT64_MAX);
    assert_true(low_mask128(0) == 0);
    assert_true(low_mask128(65) == ((Uint128)1 << 64 | UINT64_MAX));
    assert_true(low_mask128(128) + 1 == 0);
    assert_true(low_mask128(300) + 1 == 0);
}

TEST(sign_extension_reads_only_the_low_bits) {
    for (unsigned width = 1; width <= 128; width++) {
        Uint128 sign = (Uint128)1 << (width - 1);
        Int128 highest = (Int128)(sign - 1);
        assert_true(sign_extend128(sign, width) == -highest - 1);
        assert_true(sign_extend128(~sign, width) == highest);
        if (width <= 64) {
            assert_true(sign_extend((uint64_t)sign, width) == -highest - 1);
            assert_true(sign_extend((uint64_t)~sign, width) == highest);
        }
    }
}

TEST(a_field_may_be_empty_or_run_past_the_top) {
    assert_int_equal(bit_field(0xabcd, 4, 8), 0xbc);
    assert_int_equal(bit_field(0xabcd, 4, 0), 0);
    assert_int_equal(bit_field(UINT64_MAX, 60, 64), 0xf);
}

TEST(counts_and_reversal_respect_the_width) {
    for (unsigned width = 1; width <= 64; width++) {
        assert_int_equal(count_ones(low_mask(width)), width);
        assert_int_equal(count_leading_zeros(0, width), width);
        assert_int_equal(count_trailing_zeros(0, width), width);
        for (unsigned at = 0; at < width; at++) {
            uint64_t bit = UINT64_C(1) << at;
            assert_int_equal(count_leading_zeros(bit | 1, width), width - 1 - at);
            assert_int_equal(count_trailing_zeros(-bit & low_mask(width), width), at);
            assert_int_equal(reverse_bits(bit, width), UINT64_C(1) << (width - 1 - at));
        }
    }
    assert_int_equal(reverse_bits(0xff12345678, 32), 0x1e6a2c48);
}

TEST(alignment_rounds_up_to_any_multiple) {
    assert_int_equal(align_up(0, 16), 0);
    assert_int_equal(align_up(16, 16), 16);
    assert_int_equal(align_up(17, 16), 32);
    assert_int_equal(align_up(13, 12), 24);
}

TEST(saturation_stops_at_each_end) {
    for (unsigned width = 1; width <= 64; width++) {
        Int128 half = (Int128)1 << (width - 1);
        assert_int_equal(saturate(half, width, true), half - 1);
        assert_int_equal(saturate(-half - 1, width, true), half);
        assert_int_equal(saturate(-1, width, true), low_mask(width));
        assert_int_equal(saturate(half, width, false), half);
        assert_int_equal(saturate(2 * half, width, false), low_mask(width));
        assert_int_equal(saturate(-1, width, false), 0);
    }
}

TEST(a_truth_table_reproduces_itself_from_the_standard_inputs) {
    for (uint32_t table = 0; table <= UINT8_MAX; table++)
        assert_int_equal(truth_table3(0xf0f0f0f0, 0xcccccccc, 0xaaaaaaaa, (uint8_t)table),
                         table * 0x01010101);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(masks_take_any_width),
        cmocka_unit_test(sign_extension_reads_only_the_low_bits),
        cmocka_unit_test(a_field_may_be_empty_or_run_past_the_top),
        cmocka_unit_test(counts_and_reversal_respect_the_width),
        cmocka_unit_test(alignment_rounds_up_to_any_multiple),
        cmocka_unit_test(saturation_stops_at_each_end),
        cmocka_unit_test(a_truth_table_reproduces_itself_from_the_standard_inputs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
