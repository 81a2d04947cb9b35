#include "campaign/store/plan.h"
#include "campaign/store/ranges.h"
#include "core/base/random.h"
#include "tests/support/test.h"

TEST(streams_share_out_each_kernel_exactly_once) {
    enum { KERNELS = 100 };
    Plan plan = {.seed = 9, .shard_count = 3, .targets.count = 4};
    uint32_t dealt[KERNELS] = {0};
    uint64_t total = 0;
    for (Stream stream = {0}; stream.shard < plan.shard_count; stream.shard++) {
        for (stream.target = 0; stream.target < plan.targets.count; stream.target++) {
            uint64_t length = plan_stream_length(&plan, stream, KERNELS);
            total += length;
            for (uint64_t position = 0; position < length; position++)
                for (uint32_t kernel = 0; kernel < KERNELS; kernel++)
                    dealt[kernel] +=
                        plan_kernel_seed(&plan, stream, position) == random_mix(plan.seed, kernel);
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

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(streams_share_out_each_kernel_exactly_once),
        cmocka_unit_test(ranges_behave_like_a_set_of_bits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
