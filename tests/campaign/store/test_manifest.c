#include "campaign/store/manifest.h"
#include "campaign/store/ranges.h"
#include "core/base/random.h"
#include "tests/support/test.h"

TEST(streams_share_out_each_kernel_exactly_once) {
    enum { KERNELS = 100 };
    Manifest manifest = {.seed = 9, .shard_count = 3, .targets.count = 4};
    uint32_t dealt[KERNELS] = {0};
    uint64_t total = 0;
    for (Stream stream = {0}; stream.shard < manifest.shard_count; stream.shard++) {
        for (stream.target = 0; stream.target < manifest.targets.count; stream.target++) {
            uint64_t length = manifest_stream_length(&manifest, stream, KERNELS);
            total += length;
            for (uint64_t position = 0; position < length; position++)
                for (uint32_t kernel = 0; kernel < KERNELS; kernel++)
                    dealt[kernel] += manifest_kernel_seed(&manifest, stream, position) ==
                                     random_mix(manifest.seed, kernel);
        }
    }
    assert_int_equal(total, KERNELS);
    for (uint32_t kernel = 0; kernel < KERNELS; kernel++)
        assert_int_equal(dealt[kernel], 1);
}

TEST(ranges_behave_like_a_set_of_bits) {
    enum { POSITIONS = 60 };
    Random random = random_seeded(3);
    RangeSet set = {0};
    uint64_t bits = 0;
    for (int step = 0; step < 2000; step++) {
        uint32_t start = random_below(&random, POSITIONS - 10),
                 length = random_between(&random, 1, 10);
        bool add = random_percent(&random, 60);
        (add ? ranges_add : ranges_remove)(test_arena(), &set, (Range){start, start + length});
        bits = add ? bits | low_mask(length) << start : bits & ~(low_mask(length) << start);

        uint64_t held = 0;
        LIST_EACH(range, &set) {
            assert_true(range == set.items || range[-1].end < range->start);
            held |= low_mask((unsigned)range_length(*range)) << range->start;
        }
        assert_int_equal(held, bits);
        Range gap = ranges_first_gap(&set, POSITIONS);
        assert_int_equal(gap.start, count_trailing_zeros(~bits, 64));
        assert_int_equal(gap.end,
                         count_trailing_zeros(bits & ~low_mask((unsigned)gap.start), POSITIONS));
    }
}

static bool stands_for(const RangeSet *set, Progression numbers, uint64_t number) {
    LIST_EACH(range, set) {
        if (number % numbers.step == numbers.first && number / numbers.step >= range->start &&
            number / numbers.step < range->end)
            return true;
    }
    return false;
}

TEST(common_numbers_are_counted_as_by_listing_them) {
    enum { MOST_STEP = 12, POSITIONS = 50 };
    Random random = random_seeded(4);
    for (int round = 0; round < 2000; round++) {
        RangeSet sets[2] = {0};
        Progression numbers[2];
        for (int side = 0; side < 2; side++) {
            uint32_t step = random_between(&random, 1, MOST_STEP);
            numbers[side] = (Progression){random_below(&random, step), step};
            for (int i = 0; i < 3; i++)
                ranges_add(
                    test_arena(), &sets[side],
                    (Range){random_below(&random, POSITIONS), random_below(&random, POSITIONS)});
        }
        uint64_t common = 0;
        for (uint64_t number = 0; number < (uint64_t)MOST_STEP * POSITIONS; number++)
            common += stands_for(&sets[0], numbers[0], number) &&
                      stands_for(&sets[1], numbers[1], number);
        assert_int_equal(ranges_count_common(&sets[0], numbers[0], &sets[1], numbers[1]), common);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(streams_share_out_each_kernel_exactly_once),
        cmocka_unit_test(ranges_behave_like_a_set_of_bits),
        cmocka_unit_test(common_numbers_are_counted_as_by_listing_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
