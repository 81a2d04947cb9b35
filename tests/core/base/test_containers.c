#include <string.h>

#include "core/base/map.h"
#include "core/base/random.h"
#include "tests/support/test.h"

TEST(lists_keep_their_order_through_growth_and_edits) {
    IndexList list = {0};
    for (uint32_t i = 0; i < 100; i++)
        LIST_PUSH(test_arena(), &list, i);
    LIST_INSERT(test_arena(), &list, 1, 777);
    LIST_REMOVE(&list, 0);
    uint32_t sum = 0;
    LIST_EACH(item, &list) {
        sum += *item;
    }
    assert_int_equal(list.count, 100);
    assert_int_equal(list.items[0], 777);
    assert_int_equal(list.items[99], 99);
    assert_int_equal(sum, 4950 + 777);
}

TEST(maps_find_each_key_and_no_prefix_of_one) {
    Map map = {0};
    uint32_t value;
    assert_false(map_find(&map, "key", 3, &value));
    for (uint32_t i = 0; i < 1000; i++) {
        const char *key = arena_printf(test_arena(), "key%u", i);
        map_put(test_arena(), &map, key, strlen(key), i);
    }
    map_put(test_arena(), &map, "key7", 4, 70);
    assert_int_equal(map.count, 1000);
    assert_true(map_find(&map, "key999!", 6, &value));
    assert_int_equal(value, 999);
    assert_true(map_find(&map, "key7", 4, &value));
    assert_int_equal(value, 70);
    assert_false(map_find(&map, "key", 3, &value));
}

TEST(random_numbers_are_splitmix64) {
    Random random = random_seeded(0);
    assert_int_equal(random_next(&random), 0xe220a8397b1dcdafULL);
    assert_int_equal(random_next(&random), 0x6e789e6aa1b965f4ULL);
}

TEST(weighted_draws_follow_their_weights) {
    static const uint32_t weights[] = {0, 3, 0, 1, 0};
    uint32_t counts[COUNT_OF(weights)] = {0};
    Random random = random_seeded(1);
    for (int i = 0; i < 4000; i++)
        counts[random_weighted(&random, weights, COUNT_OF(weights))]++;
    assert_int_equal(counts[0] + counts[2] + counts[4], 0);
    assert_in_range(counts[1], 2850, 3150);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lists_keep_their_order_through_growth_and_edits),
        cmocka_unit_test(maps_find_each_key_and_no_prefix_of_one),
        cmocka_unit_test(random_numbers_are_splitmix64),
        cmocka_unit_test(weighted_draws_follow_their_weights),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
