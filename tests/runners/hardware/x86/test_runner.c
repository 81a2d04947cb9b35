#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "core/base/file.h"
#include "runners/hardware/executor/executor.h"
#include "runners/hardware/x86/host.h"
#include "tests/runners/hardware/x86/native.h"

#define ADD_LAUNCH "--arg u32[1]=40 --arg u32[1] --arg u32=2"

static Bytes kernels;
static Opened cpu;

static int open_cpu(UNUSED void **state) {
    kernels = native_compile(test_read_file("tests/runners/hardware/x86/kernels.ll").data, "x86-64",
                             "-O2");
    cpu = must_open(&x86_runner, config_for(ARCH_X86, "x86-64"));
    must_load(cpu, kernels);
    return 0;
}

static int close_cpu(UNUSED void **state) {
    close_opened(cpu);
    return 0;
}

static void assert_still_adds(void) {
    assert_string_equal(words_of(must_run(cpu, "add", ADD_LAUNCH), 1), "2a");
}

TEST(returns_every_buffer) {
    Outcome outcome = must_run(cpu, "add", ADD_LAUNCH);
    assert_int_equal(outcome.buffer_count, 3);
    assert_string_equal(words_of(outcome, 0), "28");
    assert_string_equal(words_of(outcome, 1), "2a");
    assert_int_equal(outcome.buffers[2].size, 0);
    assert_contains(x86_runner.describe(cpu.session), "this CPU");
}

TEST(calls_once_for_each_thread_and_resets_globals_between_runs) {
    for (int run = 0; run < 2; run++)
        assert_string_equal(words_of(must_run(cpu, "count", "--grid 2 --block 3 --arg u32[2]"), 0),
                            "a,a");
}

TEST(returns_variables_of_every_linkage) {
    static const char *const definitions[] = {
        "global i32 0",      "hidden global i32 0",       "common global i32 0",
        "weak global i32 0", "linkonce_odr global i32 0", "global i32 0, section \"mine\""};
    for (size_t i = 0; i < COUNT_OF(definitions); i++) {
        const char *source = "define void @bump() {\n  %old = load i32, ptr @sin\n"
                             "  %new = add i32 %old, 2\n  store i32 %new, ptr @sin\n  ret void\n}";
        Opened opened = native_open(
            arena_printf(test_arena(), "@sin = %s\n%s", definitions[i], source), "x86-64", "-O2");
        RunRequest request = request_for("bump", "--block 3");
        LIST_PUSH(test_arena(), &request.variables, (OutputVariable){"sin", 4});
        for (int run = 0; run < 2; run++)
            assert_string_equal(words_of(must_serve(opened, request), 0), "6");
        request.variables.items[0].name = "cos";
        assert_contains(detail_of(must_serve(opened, request), RUN_UNSUPPORTED), "no variable cos");
        close_opened(opened);
    }
}

TEST(a_thread_local_variable_is_unsupported) {
    Opened opened = native_open("@own = thread_local global i32 5\n"
                                "define void @set() {\n  store i32 1, ptr @own\n  ret void\n}",
                                "x86-64", "-O2");
    assert_contains(detail_of(must_run(opened, "set", "--block 1"), RUN_UNSUPPORTED),
                    "thread_local");
    close_opened(opened);
}

TEST(extends_narrow_integers_by_their_type) {
    assert_string_equal(
        words_of(must_run(cpu, "extend", "--arg u32[2] --arg i8=-2 --arg u16=0x8001"), 0),
        "fffffffe,8001");
}

TEST(gives_each_thread_its_own_copy_of_a_struct) {
    const char *launch = "--block 2 --arg u32[2] --arg struct:u8=1/u32=0x77/ptr=0+4 "
                         "--arg struct:u16=0x100 --arg u32=3";
    assert_string_equal(words_of(must_run(cpu, "by_value", launch), 0), "103,77");
}

/* Both kinds of register run out, with structs between the values on the stack. */
TEST(passes_dozens_of_arguments) {
    static const struct {
        const char *parameter, *stored, *flag;
    } kinds[] = {
        {"i64", "i64", "u64"},   {"float", "float", "f32"},    {"i16", "i16", "u16"},
        {"half", "half", "f16"}, {"double", "double", "f64"},  {"ptr byval({i32})", NULL, NULL},
        {"i8", "i8", "u8"},      {"bfloat", "bfloat", "bf16"},
    };
    Text head = {0}, body = {0}, launch = {0};
    enum { ARGUMENTS = 48 };
    text_append(&head, "define void @many(ptr %out");
    text_printf(&launch, "--arg u64[%d]", ARGUMENTS);
    for (unsigned i = 0; i < ARGUMENTS; i++) {
        size_t kind = i % COUNT_OF(kinds);
        text_printf(&head, ", %s %%a%u", kinds[kind].parameter, i);
        text_printf(&body, "%%at%u = getelementptr i64, ptr %%out, i32 %u\n", i, i);
        if (kinds[kind].stored) {
            text_printf(&body, "store %s %%a%u, ptr %%at%u\n", kinds[kind].stored, i, i);
            text_printf(&launch, " --arg %s=%u", kinds[kind].flag, i + 1);
        } else {
            text_printf(&body, "%%v%u = load i32, ptr %%a%u\nstore i32 %%v%u, ptr %%at%u\n", i, i,
                        i, i);
            text_printf(&launch, " --arg struct:u32=%u", i + 1);
        }
    }
    text_printf(&head, ") {\n%sret void\n}\n", text_finish(&body, test_arena()).data);
    Opened opened = native_open(text_finish(&head, test_arena()).data, "x86-64", "-O2");
    RunRequest request = request_for("many", text_finish(&launch, test_arena()).data);
    Outcome outcome = must_serve(opened, request);
    REQUIRE(outcome.status == RUN_OK);
    for (unsigned i = 0; i < ARGUMENTS; i++) {
        const Arg *arg = &request.launch->args.items[i + 1];
        uint64_t stored;
        memcpy(&stored, outcome.buffers[0].bytes + i * sizeof stored, sizeof stored);
        assert_int_equal(stored, arg->kind == ARG_STRUCT ? arg->fields[0].bits : arg->bits);
    }
    close_opened(opened);
}

TEST(finds_functions_in_every_runtime_library) {
    const char *launch = "--arg u32[8] --arg f32=1.5 --arg f16=-2.5 --arg f64=9";
    assert_string_equal(words_of(must_run(cpu, "libraries", launch), 0),
                        "3fc0,c000,0,3ff00000,1,0,1,0");
}

TEST(replaces_the_image_even_where_names_clash) {
    must_run(cpu, "libraries", "--arg u32[8] --arg f32=1 --arg f16=1 --arg f64=1");
    must_load(cpu, native_compile("define void @fmod(ptr %out) {\n"
                                  "  store i32 7, ptr %out\n  ret void\n}\n",
                                  "x86-64", "-O0"));
    assert_string_equal(words_of(must_run(cpu, "fmod", "--arg u32[1]"), 0), "7");
    assert_contains(must_fail_to_run(cpu, "add", ADD_LAUNCH), "no kernel named add");
    must_load(cpu, kernels);
    assert_still_adds();
}

TEST(a_fault_is_an_outcome_and_the_next_run_works) {
    static const struct {
        const char *kernel, *launch, *detail;
    } faults[] = {
        {"trap", "", "trap at code offset"},
        {"divide", "--arg u32[1] --arg u32=0", "division by zero"},
        {"store_at", "--arg null --arg i64=0", "bad or misaligned memory access"},
        {"aligned_store", "--arg ptr=1+4 --arg u32[8]", "bad or misaligned memory access"},
        {"store_at", "--arg u8[256] --arg i64=256", "access outside argument 0, at offset 256"},
        {"store_at", "--arg u8[5] --arg i64=5", "wrote outside argument 0, at offset 5"},
        {"store_at", "--arg u8[5] --arg i64=-1", "wrote outside argument 0, at offset -1"},
    };
    for (size_t i = 0; i < COUNT_OF(faults); i++)
        assert_contains(detail_of(must_run(cpu, faults[i].kernel, faults[i].launch), RUN_FAULT),
                        faults[i].detail);
    assert_still_adds();
}

TEST(a_hang_is_measured_in_cpu_time_and_tried_twice) {
    RunRequest request = request_for("spin", "");
    request.timeout_seconds = 0.2;
    double before = executor_cpu_seconds();
    assert_contains(detail_of(must_serve(cpu, request), RUN_HANG), "0.2 seconds of CPU time");
    assert_true(executor_cpu_seconds() - before > 1.5 * request.timeout_seconds);
    assert_still_adds();
}

TEST(what_this_machine_lacks_is_unsupported) {
    assert_contains(detail_of(must_run(cpu, "call_nowhere", ""), RUN_UNSUPPORTED),
                    "needs nowhere_defined");
    assert_contains(detail_of(must_run(cpu, "foreign_instruction", ""), RUN_UNSUPPORTED),
                    "lacks the instruction vexp2ps");
}

TEST(a_level_that_the_host_lacks_still_opens) {
    RunnerConfig config = config_for(ARCH_X86, "x86-64-v4");
    Opened opened = must_open(&x86_runner, config);
    must_load(opened, kernels);
    Outcome outcome = must_run(opened, "add", ADD_LAUNCH);
    if (host_missing_feature(&config.arch, host_features(test_arena())))
        assert_contains(detail_of(outcome, RUN_UNSUPPORTED), "cannot run code for x86-64-v4");
    else
        assert_string_equal(words_of(outcome, 1), "2a");
    close_opened(opened);
}

static const char *missing(const char *arch, const char *features) {
    RunnerConfig config = config_for(ARCH_X86, arch);
    const char *feature = host_missing_feature(&config.arch, features);
    return feature ? feature : "nothing";
}

TEST(knows_what_each_level_needs) {
    const char *nehalem = "+cx16,+sahf,+popcnt,+sse3,+ssse3,+sse4.1,+sse4.2,-avx,+bmi2,-bmi";
    assert_string_equal(missing("x86-64", ""), "nothing");
    assert_string_equal(missing("x86-64-v2", nehalem), "nothing");
    assert_string_equal(missing("x86-64-v3", nehalem), "avx");
    assert_string_equal(missing("znver4", nehalem), "bmi");
    assert_string_equal(missing("znver4", "+lzcnt,+bmi"), "nothing");
}

TEST(a_kernel_cannot_reach_the_file_system) {
    const char *path = path_join(test_arena(), test_folder(), "made");
    Text launch = {0};
    text_printf(&launch, "--arg u8[%zu]=", strlen(path) + 1);
    for (const char *c = path; *c; c++)
        text_printf(&launch, "%u,", (uint8_t)*c);
    text_append(&launch, "0");
    Outcome outcome = must_run(cpu, "make_folder", text_finish(&launch, test_arena()).data);
    assert_contains(detail_of(outcome, RUN_UNSUPPORTED), "which the sandbox forbids");
    assert_false(folder_exists(path));
}

TEST(a_rounding_mode_does_not_outlive_its_kernel) {
    must_run(cpu, "round_upwards", "");
    assert_string_equal(
        words_of(must_run(cpu, "add_floats", "--arg u32[1] --arg f32=1 --arg f32=1e-20"), 0),
        "3f800000");
}

TEST(bad_images_and_names_are_errors) {
    assert_contains(must_fail_to_run(cpu, "absent", ""), "no kernel named absent");
    assert_contains(must_fail_to_run(cpu, "getpid", ""), "no kernel named getpid");
    assert_contains(must_fail_to_load(cpu, bytes_of_string("text")), "cannot load the x86 object");
    assert_contains(must_fail_to_run(cpu, "add", ADD_LAUNCH), "no image is loaded");
    must_load(cpu, kernels);
    assert_still_adds();
}

TEST(a_killed_executor_is_replaced_without_a_finding) {
    static const int signals[] = {SIGKILL, SIGSEGV};
    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        assert_still_adds();
        pid_t executor = living_child_of(getpid());
        REQUIRE(executor);
        kill(executor, signals[i]);
        assert_still_adds();
        assert_false(is_alive(executor));
    }
}

TEST(a_restart_gives_a_new_process_with_the_same_image) {
    assert_still_adds();
    pid_t before = living_child_of(getpid());
    x86_runner.restart(cpu.session);
    assert_still_adds();
    assert_int_not_equal(living_child_of(getpid()), before);
}

int main(int argc, char **argv) {
    serve_if_executor(argc, argv);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(returns_every_buffer),
        cmocka_unit_test(calls_once_for_each_thread_and_resets_globals_between_runs),
        cmocka_unit_test(returns_variables_of_every_linkage),
        cmocka_unit_test(a_thread_local_variable_is_unsupported),
        cmocka_unit_test(extends_narrow_integers_by_their_type),
        cmocka_unit_test(gives_each_thread_its_own_copy_of_a_struct),
        cmocka_unit_test(passes_dozens_of_arguments),
        cmocka_unit_test(finds_functions_in_every_runtime_library),
        cmocka_unit_test(replaces_the_image_even_where_names_clash),
        cmocka_unit_test(a_fault_is_an_outcome_and_the_next_run_works),
        cmocka_unit_test(a_hang_is_measured_in_cpu_time_and_tried_twice),
        cmocka_unit_test(what_this_machine_lacks_is_unsupported),
        cmocka_unit_test(a_level_that_the_host_lacks_still_opens),
        cmocka_unit_test(knows_what_each_level_needs),
        cmocka_unit_test(a_kernel_cannot_reach_the_file_system),
        cmocka_unit_test(a_rounding_mode_does_not_outlive_its_kernel),
        cmocka_unit_test(bad_images_and_names_are_errors),
        cmocka_unit_test(a_killed_executor_is_replaced_without_a_finding),
        cmocka_unit_test(a_restart_gives_a_new_process_with_the_same_image),
    };
    return cmocka_run_group_tests(tests, open_cpu, close_cpu);
}
