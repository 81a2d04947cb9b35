#include "core/exec/vector_clock.h"

#include "core/base/random.h"
#include "tests/support/test.h"

enum { CLOCKS = 5, WATCHED = 12 };

TEST(clocks_behave_like_arrays) {
    static const uint32_t grids[] = {20, 33, 600, LAUNCH_MAX_THREADS};
    Random random = random_seeded(1);
    for (size_t grid = 0; grid < COUNT_OF(grids); grid++) {
        ClockPool pool = clock_pool_create(test_arena(), grids[grid]);
        VectorClock *clocks[CLOCKS + 1] = {NULL}; /* the last stays empty */
        uint32_t times[CLOCKS + 1][WATCHED] = {{0}}, step = (grids[grid] - 1) / (WATCHED - 1);
        for (uint32_t round = 1; round < 3000; round++) {
            uint32_t into = random_below(&random, CLOCKS), from = random_below(&random, CLOCKS + 1);
            uint32_t at = random_below(&random, WATCHED), time = random_below(&random, round);
            if (round % 4 == 0) {
                vector_clock_join(&pool, &clocks[into], clocks[from]);
                for (uint32_t i = 0; i < WATCHED; i++)
                    times[into][i] = MAX_OF(times[into][i], times[from][i]);
            } else if (round % 7 == 0) {
                vector_clock_assign(&pool, &clocks[into], clocks[from]);
                for (uint32_t i = 0; i < WATCHED; i++)
                    times[into][i] = times[from][i];
            } else {
                vector_clock_raise(&pool, &clocks[into], at * step, time);
                times[into][at] = MAX_OF(times[into][at], time);
            }
            for (uint32_t i = 0; i < CLOCKS * WATCHED; i++)
                assert_int_equal(vector_clock_time(&pool, clocks[i / WATCHED], i % WATCHED * step),
                                 times[i / WATCHED][i % WATCHED]);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(clocks_behave_like_arrays)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
