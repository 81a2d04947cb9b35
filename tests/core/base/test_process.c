#include <signal.h>
#include <stdio.h>

#include "core/base/process.h"
#include "tests/support/test.h"

static ProcessResult run_shell(const char *script, ProcessSpec spec) {
    Error err;
    ProcessResult result;
    spec.argv = (const char *const[]){"sh", "-c", script, NULL};
    REQUIRE_OK(process_run(test_arena(), &spec, &result, &err), err);
    return result;
}

TEST(passes_input_and_keeps_the_streams_apart) {
    ProcessResult result =
        run_shell("cat; echo oops >&2; exit 3", (ProcessSpec){.input = bytes_of_string("hello")});
    assert_int_equal(result.end, PROCESS_EXITED);
    assert_int_equal(result.code, 3);
    assert_string_equal(result.output.data, "hello");
    assert_string_equal(result.errors.data, "oops\n");
}

TEST(reports_a_signal) {
    ProcessResult result = run_shell("kill -SEGV $$", (ProcessSpec){0});
    assert_int_equal(result.end, PROCESS_SIGNALLED);
    assert_int_equal(result.code, SIGSEGV);
}

TEST(tells_a_busy_overrun_from_an_idle_one) {
    assert_int_equal(run_shell("while :; do :; done", (ProcessSpec){.cpu_seconds = 1}).end,
                     PROCESS_OVER_CPU);
    assert_int_equal(run_shell("sleep 600", (ProcessSpec){.wall_seconds = 0.1}).end,
                     PROCESS_OVER_WALL);
}

TEST(stops_an_endless_writer) {
    ProcessResult result = run_shell("yes", (ProcessSpec){.output_bytes = 4});
    assert_int_equal(result.end, PROCESS_OVER_OUTPUT);
    assert_string_equal(result.output.data, "y\ny\n");
}

TEST(does_not_wait_for_what_the_child_left_running) {
    ProcessResult result = run_shell("sleep 6000 & echo done", (ProcessSpec){.wall_seconds = 600});
    assert_true(process_succeeded(&result));
    assert_string_equal(result.output.data, "done\n");
}

TEST(names_a_program_that_is_missing) {
    Error err;
    ProcessResult result;
    ProcessSpec spec = {.argv = (const char *const[]){"no-such-program", NULL}};
    assert_false(process_run(test_arena(), &spec, &result, &err));
    assert_string_equal(err.message, "cannot start no-such-program: No such file or directory");
}

static int greet(void *name) {
    printf("hello %s", (const char *)name);
    return 7;
}

TEST(runs_a_function_in_a_child) {
    char name[] = "child";
    ProcessResult result = run_shell("", (ProcessSpec){.function = greet, .context = name});
    assert_int_equal(result.code, 7);
    assert_string_equal(result.output.data, "hello child");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(passes_input_and_keeps_the_streams_apart),
        cmocka_unit_test(reports_a_signal),
        cmocka_unit_test(tells_a_busy_overrun_from_an_idle_one),
        cmocka_unit_test(stops_an_endless_writer),
        cmocka_unit_test(does_not_wait_for_what_the_child_left_running),
        cmocka_unit_test(names_a_program_that_is_missing),
        cmocka_unit_test(runs_a_function_in_a_child),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
