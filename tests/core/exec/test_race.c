#include "tests/core/exec/script.h"

#define ONE_BLOCK "--block 64 --arg u32[80]"
#define TWO_BLOCKS "--grid 2 --block 32 --arg u32[80]"
#define ATOMIC(order, reach) .ordering = (order), .scope = (reach)

static void expect_race(const char *launch, const Step *steps) {
    script_expect(launch, steps, RUN_UNDEFINED, "races with");
}

static Outcome expect_no_race(const char *launch, const Step *steps) {
    return script_expect(launch, steps, RUN_OK, NULL);
}

TEST(a_race_names_both_lines_and_threads) {
    const Step *steps =
        SCRIPT({STEP_LOAD, THREAD(2), .offset = 8}, {STEP_STORE, THREAD(5), .offset = 8});
    assert_string_equal(script_expect(ONE_BLOCK, steps, RUN_UNDEFINED, "races").detail,
                        "line 2, thread 5: store of 4 bytes at offset 8 of argument 0 races with "
                        "the read on line 1 by thread 2");
}

TEST(bytes_may_be_private_or_only_read) {
    expect_no_race(TWO_BLOCKS, SCRIPT({STEP_LOAD, .offset = 64},
                                      {STEP_STORE, .value = 1, .stride = 1, .size = 1}));
    expect_race(ONE_BLOCK, SCRIPT({STEP_CLEAR}));
    expect_race(ONE_BLOCK, SCRIPT({STEP_STORE, THREAD(0), .offset = 6},
                                  {STEP_LOAD, THREAD(1), .offset = 9, .size = 1}));
}

TEST(barriers_order_only_their_block) {
    const Step *steps = SCRIPT({STEP_STORE, THREAD(0)}, SYNC_THREADS, {STEP_LOAD, THREAD(40)});
    expect_no_race(ONE_BLOCK, steps);
    expect_race(TWO_BLOCKS, steps);
    expect_no_race(TWO_BLOCKS, SCRIPT({STEP_STORE, THREAD(0) | THREAD(33), .shared = true}));
}

TEST(only_a_synchronising_warp_wait_orders_memory) {
    expect_no_race(ONE_BLOCK, SCRIPT({STEP_STORE, THREAD(0)},
                                     {STEP_WARP_COUNT, 3, .warp = {3, .orders_memory = true}},
                                     {STEP_LOAD, THREAD(1)}));
    expect_race(ONE_BLOCK, SCRIPT({STEP_STORE, THREAD(0)}, {STEP_WARP_COUNT, 3, .warp = {3}},
                                  {STEP_LOAD, THREAD(1)}));
}

TEST(a_bare_barrier_needs_both_fences) {
    const Step store = {STEP_STORE, THREAD(0)}, load = {STEP_LOAD, THREAD(40)};
    const Step release = {STEP_FENCE, ATOMIC(ORDER_RELEASE, SCOPE_BLOCK)};
    const Step acquire = {STEP_FENCE, ATOMIC(ORDER_ACQUIRE, SCOPE_BLOCK)};
    expect_no_race(ONE_BLOCK, SCRIPT(store, release, {STEP_BARRIER}, acquire, load));
    expect_race(ONE_BLOCK, SCRIPT(store, release, {STEP_BARRIER}, load));
    expect_race(ONE_BLOCK, SCRIPT(release, store, {STEP_BARRIER}, acquire, load));
}

TEST(one_reader_in_a_long_history_is_remembered) {
    /* Thread 40 reads once, and leaves the first warp to go on reading and then to write. */
    const BarrierWait first_warp = {.expected = 32, .orders_memory = true};
    const Step read = {STEP_LOAD}, meet = {STEP_BARRIER, .barrier = first_warp};
    const Step repeat = {STEP_REPEAT, .value = 50}, write = {STEP_STORE, THREAD(0)};
    const Step linger = {STEP_BARRIER, THREAD(40), .barrier = {.barrier = 1}};
    expect_race(ONE_BLOCK, SCRIPT({STEP_END, UINT64_MAX << 32 & ~THREAD(40)}, read, linger, meet,
                                  repeat, write));
    expect_no_race(ONE_BLOCK, SCRIPT({STEP_END, UINT64_MAX << 32}, read, meet, repeat, write));
}

TEST(atomics_need_the_same_bytes_and_enough_scope) {
    const Step in_block = {STEP_ADD, .value = 1, ATOMIC(ORDER_RELAXED, SCOPE_BLOCK)};
    const Step in_warp = {STEP_ADD, .value = 1, ATOMIC(ORDER_RELAXED, SCOPE_WARP)};
    expect_no_race(TWO_BLOCKS, SCRIPT({STEP_ADD, .value = 1, RELAXED}));
    expect_no_race(ONE_BLOCK, SCRIPT(in_block));
    expect_no_race("--block 32 --arg u32[1]", SCRIPT(in_warp));
    script_expect(TWO_BLOCKS, SCRIPT(in_block), RUN_UNDEFINED, "scope");
    script_expect(ONE_BLOCK, SCRIPT(in_warp), RUN_UNDEFINED, "scope");
    script_expect(ONE_BLOCK, SCRIPT({STEP_ADD, RELAXED}, {STEP_ADD, THREAD(1), .size = 2, RELAXED}),
                  RUN_UNDEFINED, "same bytes");
    expect_race(ONE_BLOCK, SCRIPT({STEP_ADD, RELAXED}, {STEP_LOAD, THREAD(63)}));
}

static void pass_message(Ordering store, Ordering load, Scope scope, RunStatus status) {
    script_expect(ONE_BLOCK,
                  SCRIPT({STEP_STORE, THREAD(50), 7},
                         {STEP_STORE, THREAD(50), 1, .offset = 4, ATOMIC(store, scope)},
                         {STEP_AWAIT, THREAD(1), 1, .offset = 4, ATOMIC(load, scope)},
                         {STEP_LOAD, THREAD(1)}),
                  status, NULL);
}

TEST(a_message_needs_a_release_and_an_acquire) {
    pass_message(ORDER_RELEASE, ORDER_ACQUIRE, SCOPE_BLOCK, RUN_OK);
    pass_message(ORDER_SEQ_CST, ORDER_SEQ_CST, SCOPE_SYSTEM, RUN_OK);
    pass_message(ORDER_RELAXED, ORDER_ACQUIRE, SCOPE_BLOCK, RUN_UNDEFINED);
    pass_message(ORDER_RELEASE, ORDER_RELAXED, SCOPE_BLOCK, RUN_UNDEFINED);
}

static void count_to_the_last_thread(Scope release, Scope acquire, RunStatus status) {
    script_expect(TWO_BLOCKS,
                  SCRIPT({STEP_STORE, .value = 5, .offset = 4, .stride = 4},
                         {STEP_FENCE, ATOMIC(ORDER_SEQ_CST, release)},
                         {STEP_ADD, .value = 1, RELAXED}, {STEP_EXIT_UNLESS, .value = 63},
                         {STEP_FENCE, ATOMIC(ORDER_SEQ_CST, acquire)},
                         {STEP_LOAD, .offset = 128, .size = 8}),
                  status, NULL);
}

TEST(fences_around_a_counter_order_blocks) {
    count_to_the_last_thread(SCOPE_DEVICE, SCOPE_DEVICE, RUN_OK);
    count_to_the_last_thread(SCOPE_BLOCK, SCOPE_DEVICE, RUN_UNDEFINED);
    count_to_the_last_thread(SCOPE_DEVICE, SCOPE_BLOCK, RUN_UNDEFINED);
}

TEST(a_spin_lock_protects_a_plain_counter) {
    const Step load = {STEP_LOAD, .offset = 4}, store = {STEP_STORE, .value = 1, .offset = 4};
    const Step lock = {STEP_LOCK, ATOMIC(ORDER_ACQUIRE, SCOPE_DEVICE)};
    Outcome outcome = expect_no_race(
        "--grid 20 --block 40 --arg u32[2]",
        SCRIPT(lock, load, store, {STEP_CLEAR, ATOMIC(ORDER_RELEASE, SCOPE_DEVICE)}));
    assert_int_equal(script_word(&outcome, 1), 800);
    expect_race(TWO_BLOCKS, SCRIPT(lock, load, store, {STEP_CLEAR, RELAXED}));
}

TEST(a_read_only_promise_holds_for_the_whole_launch) {
    const Step load = {STEP_LOAD, THREAD(0), .is_invariant = true};
    expect_no_race(ONE_BLOCK, SCRIPT(load, {STEP_LOAD}, {STEP_STORE, .offset = 4, .stride = 4}));
    script_expect(ONE_BLOCK, SCRIPT(load, {STEP_STORE, THREAD(0)}), RUN_UNDEFINED, "promises");
    script_expect(ONE_BLOCK, SCRIPT({STEP_STORE, THREAD(9)}, SYNC_THREADS, load), RUN_UNDEFINED,
                  "promises");
}

TEST(a_compilers_output_may_race) {
    const Step *steps = SCRIPT({STEP_LOAD}, {STEP_ADD, .value = 1, RELAXED});
    Outcome outcome =
        script_run("--block 8 --arg u8[1]", steps, (MachineOptions){.tolerate_races = true});
    REQUIRE(outcome.status == RUN_OK);
    assert_int_equal(outcome.buffers[0].bytes[0], 8);
}

enum { RANDOM_STEPS = 7, RANDOM_THREADS = 6, RANDOM_BLOCK = 3 };

static Step random_step(Random *random) {
    static const StepKind kinds[] = {STEP_LOAD, STEP_LOAD, STEP_LOAD, STEP_CLEAR, STEP_ADD};
    if (random_percent(random, 25))
        return (Step)SYNC_THREADS;
    Step step = {RANDOM_PICK(random, kinds)};
    step.threads = THREAD(random_below(random, RANDOM_THREADS));
    step.threads |= random_percent(random, 30) ? THREAD(random_below(random, RANDOM_THREADS)) : 0;
    step.size = 1U << random_below(random, 4);
    step.offset = random_below(random, 16 / step.size) * step.size;
    if (step.kind == STEP_ADD || random_percent(random, 30)) {
        step.ordering = ORDER_RELAXED;
        step.scope = random_percent(random, 50) ? SCOPE_BLOCK : SCOPE_DEVICE;
    }
    return step;
}

/* The definition of a race, for two steps with `a` no later than `b`. */
static bool steps_race(const Step *a, uint32_t thread_a, const Step *b, uint32_t thread_b) {
    bool same_block = thread_a / RANDOM_BLOCK == thread_b / RANDOM_BLOCK;
    if (thread_a == thread_b || !(a->threads & THREAD(thread_a)) ||
        !(b->threads & THREAD(thread_b)) || a->offset >= b->offset + b->size ||
        b->offset >= a->offset + a->size || (a->kind == STEP_LOAD && b->kind == STEP_LOAD))
        return false;
    for (const Step *between = a; same_block && between < b; between++)
        if (between->kind == STEP_BARRIER)
            return false;
    return !a->ordering || !b->ordering || a->size != b->size ||
           (!same_block && MIN_OF(a->scope, b->scope) < SCOPE_DEVICE);
}

TEST(random_scripts_race_exactly_when_some_pair_does) {
    Random random = random_seeded(1);
    unsigned racy = 0;
    for (uint64_t round = 0; round < 1500; round++) {
        Step steps[RANDOM_STEPS + 1] = {0};
        bool races = false;
        for (Step *b = steps; b < steps + RANDOM_STEPS; b++) {
            *b = random_step(&random);
            for (const Step *a = steps; a <= b; a++)
                for (uint32_t i = 0; i < RANDOM_THREADS * RANDOM_THREADS; i++)
                    races |= steps_race(a, i / RANDOM_THREADS, b, i % RANDOM_THREADS);
        }
        racy += races;
        Outcome outcome = script_run("--grid 2 --block 3 --arg u8[16]", steps,
                                     (MachineOptions){.schedule = round % 3 ? round : 0});
        assert_int_equal(outcome.status, races ? RUN_UNDEFINED : RUN_OK);
    }
    assert_in_range(racy, 300, 1200);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_race_names_both_lines_and_threads),
        cmocka_unit_test(bytes_may_be_private_or_only_read),
        cmocka_unit_test(barriers_order_only_their_block),
        cmocka_unit_test(only_a_synchronising_warp_wait_orders_memory),
        cmocka_unit_test(a_bare_barrier_needs_both_fences),
        cmocka_unit_test(one_reader_in_a_long_history_is_remembered),
        cmocka_unit_test(atomics_need_the_same_bytes_and_enough_scope),
        cmocka_unit_test(a_message_needs_a_release_and_an_acquire),
        cmocka_unit_test(fences_around_a_counter_order_blocks),
        cmocka_unit_test(a_spin_lock_protects_a_plain_counter),
        cmocka_unit_test(a_read_only_promise_holds_for_the_whole_launch),
        cmocka_unit_test(a_compilers_output_may_race),
        cmocka_unit_test(random_scripts_race_exactly_when_some_pair_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
