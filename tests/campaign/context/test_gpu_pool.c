#include "campaign/context/gpu_pool.h"
#include "tests/support/test.h"

static Target target_for(const char *arch_name) {
    Arch arch;
    Error err;
    REQUIRE_OK(arch_parse(ARCH_NVIDIA, arch_name, &arch, &err), err);
    return target_default(target_kinds, &arch);
}

/* Slot 0 is an sm_120, and slots 1 and 2 are sm_90. No executor is started. */
static GpuPool three_gpus(void) {
    static const char *const arches[] = {"sm_120", "sm_90", "sm_90"};
    GpuPool pool = {0};
    for (uint32_t i = 0; i < COUNT_OF(arches); i++) {
        Gpu *gpu = ARENA_NEW(test_arena(), Gpu);
        *gpu = (Gpu){i, target_for(arches[i]).arch};
        LIST_PUSH(test_arena(), &pool.slots, (GpuSlot){gpu});
    }
    return pool;
}

static bool run_job(GpuPool *pool, const Target *target, bool fails) {
    return gpu_pool_release(pool, gpu_pool_acquire(pool, target), fails);
}

TEST(a_job_gets_the_least_busy_gpu_that_runs_its_target) {
    GpuPool pool = three_gpus();
    Target hopper = target_for("sm_90"), ampere = target_for("sm_80");
    assert_int_equal(gpu_pool_acquire(&pool, &hopper), 1);
    assert_int_equal(gpu_pool_acquire(&pool, &hopper), 2);
    assert_false(gpu_pool_release(&pool, 2, false));
    assert_int_equal(gpu_pool_pick(&pool, &hopper, NO_INDEX), 2);
    assert_int_equal(gpu_pool_pick(&pool, &hopper, 2), 1);
    assert_false(gpu_pool_serves(&pool, &ampere));
    assert_int_equal(gpu_pool_acquire(&pool, &ampere), NO_INDEX);
}

TEST(three_failures_in_a_row_lose_a_gpu_for_good) {
    static const bool failures[] = {true, true, false, true, true};
    GpuPool pool = three_gpus();
    Target target = target_for("sm_120");
    uint32_t still_running = gpu_pool_acquire(&pool, &target);
    for (size_t i = 0; i < COUNT_OF(failures); i++)
        assert_false(run_job(&pool, &target, failures[i]));
    assert_true(run_job(&pool, &target, true));
    assert_false(gpu_pool_release(&pool, still_running, false));
    assert_true(gpu_slot_is_lost(&pool.slots.items[0]));
    assert_int_equal(gpu_pool_acquire(&pool, &target), NO_INDEX);
    assert_true(gpu_pool_serves(&pool, &target));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_job_gets_the_least_busy_gpu_that_runs_its_target),
        cmocka_unit_test(three_failures_in_a_row_lose_a_gpu_for_good),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
