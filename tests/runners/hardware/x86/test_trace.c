#include "runners/hardware/x86/trace.h"
#include "tests/runners/hardware/x86/native.h"

static Opened cpu;

static int open_cpu(UNUSED void **state) {
    cpu = native_open(test_read_file("tests/runners/hardware/x86/traced.ll").data, "x86-64-v2",
                      "-O2");
    return 0;
}

static int close_cpu(UNUSED void **state) {
    close_opened(cpu);
    return 0;
}

/* As if the reference had accessed one cell of argument 0. */
static RunRequest watching(const char *kernel, const char *launch, uint32_t offset,
                           Ordering ordering) {
    AccessLog *log = ARENA_NEW(test_arena(), AccessLog);
    LIST_PUSH(test_arena(), log,
              (LoggedAccess){{ACCESS_STORE, ordering, SCOPE_SYSTEM, 4}, .offset = offset});
    RunRequest request = request_for(kernel, launch);
    request.watch = log;
    return request;
}

static Outcome trace(const char *kernel, const char *launch) {
    return must_serve(cpu, watching(kernel, launch, 0, ORDER_RELAXED));
}

static const char *log_of(Outcome outcome) {
    static const char *const kinds[] = {"load", "store", "update", "swap"};
    REQUIRE(outcome.status == RUN_OK);
    Text text = {0};
    LIST_EACH(logged, &outcome.log) {
        text_printf(&text, "%s%s%s %u at %u", text.size ? ", " : "",
                    logged->access.ordering == ORDER_RELAXED ? "locked " : "",
                    kinds[logged->access.kind], logged->access.size, logged->offset);
    }
    return text_finish(&text, test_arena()).data;
}

TEST(logs_locked_instructions_at_every_width) {
    Outcome outcome = trace("locked", "--arg u32[8]");
    assert_string_equal(log_of(outcome), "locked update 1 at 0, locked update 2 at 2, "
                                         "locked update 4 at 4, locked swap 8 at 8, "
                                         "locked swap 16 at 16");
    assert_string_equal(words_of(outcome, 0), "50003,7,9,0,b,0,0,0");
}

TEST(an_unlocked_update_is_a_load_and_a_store) {
    assert_string_equal(log_of(trace("unlocked", "--arg u32[8]")),
                        "load 4 at 4, store 4 at 4, load 2 at 2, load 8 at 8, "
                        "load 1 at 1, store 1 at 1, store 16 at 16");
}

TEST(works_out_each_form_of_address) {
    assert_string_equal(log_of(trace("addressing", "--arg u32[8]")),
                        "store 1 at 10, load 8 at 20, store 2 at 3");
}

TEST(leaves_out_string_and_masked_moves_but_runs_them) {
    Outcome outcome = trace("unsized", "--arg u32[8]");
    assert_string_equal(log_of(outcome), "store 1 at 8");
    assert_int_equal(outcome.buffers[0].bytes[3], 0xee);
}

TEST(an_access_from_the_page_before_keeps_its_own_address) {
    RunRequest request = watching("straddle", "--arg u8[8192]", 4096, ORDER_RELEASE);
    assert_string_equal(log_of(must_serve(cpu, request)), "store 8 at 4092");
}

TEST(watches_only_buffers_with_atomic_accesses) {
    assert_string_equal(log_of(must_run(cpu, "locked", "--arg u32[8]")), "");
    assert_string_equal(log_of(must_serve(cpu, watching("locked", "--arg u32[8]", 0, ORDER_PLAIN))),
                        "");
}

TEST(a_long_log_ends_with_a_whole_thread_and_is_no_hang) {
    unsigned times = TRACE_MAX_ACCESSES * 2 / 5;
    const char *launch = arena_printf(test_arena(), "--block 4 --arg u32[1] --arg u32=%u", times);
    RunRequest request = watching("repeat", launch, 0, ORDER_RELAXED);
    request.timeout_seconds = 0.05;
    Outcome outcome = must_serve(cpu, request);
    assert_string_equal(words_of(outcome, 0), arena_printf(test_arena(), "%x", 4 * times));
    assert_int_equal(outcome.log.count, 2 * times);
    assert_int_equal(outcome.log.items[times - 1].thread, 0);
    assert_int_equal(outcome.log.items[times].thread, 1);
}

TEST(sees_the_split_store_that_llvm_22_emits) {
    Bytes ir = test_read_file("crashes/x86/atomic-pair-store-split.ll");
    Opened opened = native_open(ir.data, "x86-64-v2", "-O2");
    RunRequest request = watching(
        "kernel", "--arg u32[3]=0x40490fdb,0x3fc00000,0x1234 --arg u32[4]", 8, ORDER_RELEASE);
    request.watch->items[0].buffer = 1;
    const char *log = log_of(must_serve(opened, request));
    assert_contains(log, "store 4 at 8");
    assert_contains(log, "store 4 at 12");
    close_opened(opened);
}

int main(int argc, char **argv) {
    serve_if_executor(argc, argv);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(logs_locked_instructions_at_every_width),
        cmocka_unit_test(an_unlocked_update_is_a_load_and_a_store),
        cmocka_unit_test(works_out_each_form_of_address),
        cmocka_unit_test(leaves_out_string_and_masked_moves_but_runs_them),
        cmocka_unit_test(an_access_from_the_page_before_keeps_its_own_address),
        cmocka_unit_test(watches_only_buffers_with_atomic_accesses),
        cmocka_unit_test(a_long_log_ends_with_a_whole_thread_and_is_no_hang),
        cmocka_unit_test(sees_the_split_store_that_llvm_22_emits),
    };
    return cmocka_run_group_tests(tests, open_cpu, close_cpu);
}
