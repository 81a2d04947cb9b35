/* What llc writes: linking, launches, the division sequences, and damaged images. */
#include <string.h>

#include "tests/runners/emulators/amdgpu/sessions.h"
#include "tests/support/test.h"

static Bytes compile_kernels(const char *processor, const char *level) {
    return gcn_test_compile(processor, level,
                            test_read_file("tests/runners/emulators/amdgpu/data/kernels.ll"));
}

static Outcome run(RunnerSession *session, const char *kernel, const char *flags) {
    Launch launch = test_launch(flags);
    return gcn_test_run(session, &(RunRequest){kernel, &launch});
}

static uint64_t word(const Outcome *outcome, size_t index) {
    return gcn_test_element(outcome, 0, index, sizeof(uint32_t));
}

static int open_kernels(void **state) {
    *state = gcn_test_open("gfx942", compile_kernels("gfx942", "-O2"));
    return 0;
}

static int close_kernels(void **state) {
    gcn_runner.close(*state);
    return 0;
}

TEST(calls_recurse_and_tables_are_linked) {
    static const char *const builds[][2] = {
        {"gfx90a", "-O0"}, {"gfx90a", "-O2"}, {"gfx950", "-O0"}};
    static const uint32_t triangles[] = {0, 1, 10, 45};
    for (size_t i = 0; i < COUNT_OF(builds); i++) {
        RunnerSession *session =
            gcn_test_open(builds[i][0], compile_kernels(builds[i][0], builds[i][1]));
        Outcome outcome = run(session, "calls", "--block 70 --arg u32[70]");
        for (size_t thread = 0; thread < 70; thread++)
            assert_int_equal(word(&outcome, thread), triangles[thread % 4]);
        gcn_runner.close(session);
    }
}

TEST(each_run_starts_with_fresh_variables) {
    for (int i = 0; i < 2; i++) {
        Outcome outcome = run(*state, "count", "--block 3 --arg u32[4]");
        assert_int_equal(word(&outcome, 0), 100 + 101 + 102);
    }
}

static const char module_with_variables[] =
    "@zeros = addrspace(1) global [2 x i32] zeroinitializer\n"
    "@tentative = common addrspace(1) global i32 0\n"
    "@hidden = hidden addrspace(1) global i32 1\n"
    "@device = protected addrspace(1) externally_initialized global i32 2\n"
    "@pointer = addrspace(1) global ptr addrspace(1) @device\n"
    "@absent = external addrspace(1) global i32\n"
    "define amdgpu_kernel void @k(i32 %n) {\n"
    "  store i32 %n, ptr addrspace(1) getelementptr (i32, ptr addrspace(1) @zeros, i32 1)\n"
    "  %a = atomicrmw add ptr addrspace(1) @tentative, i32 %n monotonic\n"
    "  %b = atomicrmw add ptr addrspace(1) @hidden, i32 %n monotonic\n"
    "  %device = load ptr addrspace(1), ptr addrspace(1) @pointer\n"
    "  %c = atomicrmw add ptr addrspace(1) %device, i32 %n monotonic\n"
    "  ret void\n}\n";

TEST(variables_come_back_after_the_arguments) {
    static const char *const levels[] = {"-O0", "-O3"};
    OutputVariable variables[] = {
        {"device", 4}, {"zeros", 8}, {"tentative", 4}, {"hidden", 4}, {"absent", 4}};
    const uint64_t expected[] = {12, UINT64_C(10) << 32, 10, 11};
    Launch launch = test_launch("--block 1 --arg u32=10");
    for (size_t level = 0; level < COUNT_OF(levels); level++) {
        RunnerSession *session =
            gcn_test_open("gfx942", gcn_test_compile("gfx942", levels[level],
                                                     bytes_of_string(module_with_variables)));
        RunRequest request = {"k", &launch, .variables = {variables, COUNT_OF(expected)}};
        gcn_test_run(session, &request);
        Outcome second = gcn_test_run(session, &request);
        for (uint32_t i = 0; i < COUNT_OF(expected); i++)
            assert_int_equal(gcn_test_element(&second, 1 + i, 0, variables[i].size), expected[i]);
        request.variables.count++;
        Outcome lacking = gcn_test_run(session, &request);
        assert_int_equal(lacking.status, RUN_UNSUPPORTED);
        assert_contains(lacking.detail, "no variable absent");
        gcn_runner.close(session);
    }
}

TEST(accesses_are_logged_whole) {
    Launch launch = test_launch("--block 1 --arg u32[4]");
    Outcome outcome =
        gcn_test_run(*state, &(RunRequest){"count", &launch, .watch = &(AccessLog){0}});
    REQUIRE(outcome.log.count == 2);
    const LoggedAccess *update = &outcome.log.items[0], *store = &outcome.log.items[1];
    assert_true(update->access.kind == ACCESS_UPDATE && update->access.ordering == ORDER_RELAXED);
    assert_true(store->access.kind == ACCESS_STORE && store->access.size == 8 &&
                store->offset == 8);
}

#define GEOMETRY "--grid 2,1,3 --block 5,4,4 --arg u32[6] --arg u8=200 --arg struct:u8=1/u32=1000"

TEST(kernels_see_their_launch) {
    Outcome outcome = run(*state, "geometry", GEOMETRY " --shared 64");
    const uint32_t expected[] = {
        6 * 20 * (1 + 2 + 3), 6 * 20 * (1 + 2 + 3), 160 * (1 + 2), 3, 10, 1200};
    for (size_t i = 0; i < COUNT_OF(expected); i++)
        assert_int_equal(word(&outcome, i), expected[i]);
    assert_int_equal(run(*state, "geometry", GEOMETRY " --shared 60").status, RUN_FAULT);
    assert_contains(run(*state, "geometry", GEOMETRY " --shared 65540").detail,
                    "65536 bytes of LDS");
}

TEST(what_is_unwritten_follows_the_junk_seed) {
    Launch launch = test_launch("--block 1 --shared 4 --arg u32[4]");
    Outcome first = gcn_test_run(*state, &(RunRequest){"uninitialised", &launch, .junk = 1});
    Outcome other = gcn_test_run(*state, &(RunRequest){"uninitialised", &launch, .junk = 2});
    Outcome again = gcn_test_run(*state, &(RunRequest){"uninitialised", &launch, .junk = 1});
    for (size_t i = 0; i < 3; i++) {
        assert_int_not_equal(word(&first, i), word(&other, i));
        assert_int_equal(word(&first, i), word(&again, i));
    }
}

TEST(a_block_that_waits_for_a_later_one_is_no_hang) {
    Outcome outcome = run(*state, "grid_barrier", "--grid 2 --block 64 --arg u32[1]");
    assert_int_equal(outcome.status, RUN_UNSUPPORTED);
    assert_contains(outcome.detail, "--runner gpu");
    assert_int_equal(run(*state, "grid_barrier", "--block 64 --arg u32[1]").status, RUN_HANG);
}

TEST(what_cannot_run_is_unsupported) {
    Outcome outcome = run(*state, "external", "--block 1");
    assert_int_equal(outcome.status, RUN_UNSUPPORTED);
    assert_contains(outcome.detail, "call to elsewhere");
    assert_contains(run(*state, "external", "--block 65").detail, "at most 64 threads");
}

TEST(variables_beyond_the_emulators_memory_are_unsupported) {
    Bytes ir = bytes_of_string("@huge = addrspace(1) global [300000000 x i8] zeroinitializer\n"
                               "define amdgpu_kernel void @k() { ret void }\n");
    RunnerSession *session = gcn_test_open("gfx942", gcn_test_compile("gfx942", "-O0", ir));
    Outcome outcome = run(session, "k", "--block 1");
    assert_int_equal(outcome.status, RUN_UNSUPPORTED);
    assert_contains(outcome.detail, "--runner gpu");
    gcn_runner.close(session);
}

TEST(a_launch_that_does_not_fit_is_an_error) {
    static const char *const cases[][3] = {
        {"count", "--block 1", "takes 1 arguments, but the launch has 0"},
        {"count", "--block 1 --arg u32=1", "has 4 bytes, but the kernel takes 8"},
        {"absent", "--block 1", "no kernel named absent"},
        {NULL, "--block 1", "has 6 kernels"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Launch launch = test_launch(cases[i][1]);
        Outcome outcome;
        Error err;
        assert_false(gcn_runner.run(*state, test_arena(), &(RunRequest){cases[i][0], &launch},
                                    &outcome, &err));
        assert_contains(err.message, cases[i][2]);
    }
}

TEST(a_listing_follows_calls) {
    Text text = {0};
    Error err;
    REQUIRE_OK(gcn_runner.listing(*state, "calls", &text, &err), err);
    const char *listing = text_finish(&text, test_arena()).data;
    assert_contains(listing, "calls:\n  0000  ");
    assert_contains(listing, "\nsquare:\n");
    assert_contains(listing, "\ntriangle:\n");
    assert_null(strstr(listing, "geometry"));
}

TEST(other_processors_are_refused) {
    RunnerConfig config = {0};
    Error err;
    REQUIRE_OK(arch_parse(ARCH_AMD, "gfx1100", &config.arch, &err), err);
    assert_null(gcn_runner.open(&config, &err));
    assert_contains(err.message, "no emulator for gfx1100");
}

TEST(damaged_images_give_an_error_or_an_outcome) {
    enum { TRIALS = 2000, DAMAGED_BYTES = 8, STEPS = 5000 };
    Bytes image = compile_kernels("gfx942", "-O2");
    RunnerSession *session = gcn_test_open("gfx942", image);
    Launch launch = test_launch("--block 4 --arg u32[4]");
    Random random = random_seeded(1);
    unsigned errors = 0, finished = 0;
    for (unsigned trial = 0; trial < TRIALS; trial++) {
        Arena arena = {0};
        char *damaged = arena_copy(&arena, image.data, image.size);
        for (unsigned i = 0; i < DAMAGED_BYTES; i++) {
            uint32_t at = random_below(&random, (uint32_t)image.size);
            damaged[at] = (char)random_next(&random);
        }
        Outcome outcome;
        Error err;
        if (gcn_runner.load(session, (Bytes){damaged, image.size}, &err) &&
            gcn_runner.run(session, &arena, &(RunRequest){"calls", &launch, .max_steps = STEPS},
                           &outcome, &err))
            finished += outcome.status == RUN_OK;
        else
            errors++;
        arena_free(&arena);
    }
    gcn_runner.close(session);
    assert_true(errors > 0 && finished > 0);
}

enum { QUOTIENTS = 1 << 14 };

static Bytes division_kernel(const char *type) {
    return bytes_of_string(
        arena_printf(test_arena(),
                     "define amdgpu_kernel void @divide(ptr addrspace(1) %%values) {\n"
                     "  %%block = call i32 @llvm.amdgcn.workgroup.id.x()\n"
                     "  %%lane = call i32 @llvm.amdgcn.workitem.id.x()\n"
                     "  %%a.at = getelementptr [64 x [2 x i64]], ptr addrspace(1) %%values, i32 "
                     "%%block, i32 %%lane\n"
                     "  %%b.at = getelementptr i64, ptr addrspace(1) %%a.at, i32 1\n"
                     "  %%a = load %s, ptr addrspace(1) %%a.at\n"
                     "  %%b = load %s, ptr addrspace(1) %%b.at\n"
                     "  %%quotient = fdiv %s %%a, %%b\n"
                     "  %%root = call %s @llvm.sqrt(%s %%b)\n"
                     "  store %s %%quotient, ptr addrspace(1) %%a.at\n"
                     "  store %s %%root, ptr addrspace(1) %%b.at\n"
                     "  ret void\n}\n",
                     type, type, type, type, type, type, type));
}

static void check_float(FloatFormat format, uint64_t actual, uint64_t expected) {
    if (!float_is_nan(format, actual) || !float_is_nan(format, expected))
        assert_int_equal(actual, expected);
}

static void check_division(const char *type, FloatFormat format) {
    static uint64_t values[2 * QUOTIENTS];
    Random random = random_seeded(format);
    for (size_t i = 0; i < COUNT_OF(values); i++)
        values[i] = random_percent(&random, 50)
                        ? float_random_edge(format, &random)
                        : random_next(&random) & low_mask(float_width(format));
    Launch launch = test_launch(arena_printf(test_arena(), "--grid %d --block 64 --arg u64[%zu]",
                                             QUOTIENTS / 64, COUNT_OF(values)));
    launch.args.items[0].bytes = (const uint8_t *)values;
    RunnerSession *session =
        gcn_test_open("gfx942", gcn_test_compile("gfx942", "-O2", division_kernel(type)));
    Outcome outcome = gcn_test_run(session, &(RunRequest){NULL, &launch});
    for (size_t i = 0; i < COUNT_OF(values); i += 2) {
        check_float(format, gcn_test_element(&outcome, 0, i, sizeof values[i]),
                    float_div(format, FLOAT_IEEE, values[i], values[i + 1]));
        check_float(format, gcn_test_element(&outcome, 0, i + 1, sizeof values[i]),
                    float_sqrt(format, FLOAT_IEEE, values[i + 1]));
    }
    gcn_runner.close(session);
}

/* The manual's v_div_scale, v_div_fmas and v_div_fixup do not add up to a division; ours must. */
TEST(division_and_square_root_are_correctly_rounded) {
    check_division("half", FLOAT_F16);
    check_division("float", FLOAT_F32);
    check_division("double", FLOAT_F64);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(calls_recurse_and_tables_are_linked),
        cmocka_unit_test(each_run_starts_with_fresh_variables),
        cmocka_unit_test(variables_come_back_after_the_arguments),
        cmocka_unit_test(accesses_are_logged_whole),
        cmocka_unit_test(kernels_see_their_launch),
        cmocka_unit_test(what_is_unwritten_follows_the_junk_seed),
        cmocka_unit_test(a_block_that_waits_for_a_later_one_is_no_hang),
        cmocka_unit_test(what_cannot_run_is_unsupported),
        cmocka_unit_test(variables_beyond_the_emulators_memory_are_unsupported),
        cmocka_unit_test(a_launch_that_does_not_fit_is_an_error),
        cmocka_unit_test(a_listing_follows_calls),
        cmocka_unit_test(other_processors_are_refused),
        cmocka_unit_test(damaged_images_give_an_error_or_an_outcome),
        cmocka_unit_test(division_and_square_root_are_correctly_rounded),
    };
    return cmocka_run_group_tests(tests, open_kernels, close_kernels);
}
