/* The whole runner on what ptxas makes of real kernels. Each set is compiled as one module,
 * since starting nvdisasm costs more than all else. */
#include <stdlib.h>

#include "core/base/file.h"
#include "core/base/process.h"
#include "core/program/launch_flags.h"
#include "runners/emulators/sass/decode/scan.h"
#include "runners/runner.h"
#include "tests/support/test.h"

#define FORMAT(...) arena_printf(test_arena(), __VA_ARGS__)

typedef struct Sample {
    const char *name;
    Launch launch;
    const char *right, *wrong; /* the words of the last buffer */
} Sample;

typedef LIST(Sample) SampleList;

static void run_tool(const char *const *argv) {
    Error err;
    ProcessResult result;
    REQUIRE_OK(process_run(test_arena(), &(ProcessSpec){argv}, &result, &err), err);
    if (!process_succeeded(&result))
        fail_msg("%s: %s", argv[0], result.errors.data);
}

static const char *write_source(const char *name, Text *text) {
    Error err;
    const char *path = path_join(test_arena(), test_folder(), name);
    REQUIRE_OK(file_write(path, text_finish(text, test_arena()), &err), err);
    return path;
}

static RunnerSession *open_session(const char *architecture) {
    Error err;
    RunnerConfig config = {0};
    REQUIRE_OK(arch_parse(ARCH_NVIDIA, architecture, &config.arch, &err), err);
    RunnerSession *session = sass_runner.open(&config, &err);
    REQUIRE_OK(session, err);
    return session;
}

static Bytes assemble(const char *ptx, const char *architecture, const char *option) {
    const char *cubin = FORMAT("%s.cubin", ptx);
    run_tool((const char *[]){"ptxas", "-arch", architecture, option, "-o", cubin, ptx, NULL});
    return test_read_file(cubin);
}

static RunnerSession *compile(const char *ptx, const char *architecture, const char *option) {
    Error err;
    RunnerSession *session = open_session(architecture);
    REQUIRE_OK(sass_runner.load(session, assemble(ptx, architecture, option), &err), err);
    return session;
}

static Outcome run(RunnerSession *session, const RunRequest *request) {
    Error err;
    Outcome outcome;
    REQUIRE_OK(sass_runner.run(session, test_arena(), request, &outcome, &err), err);
    return outcome;
}

static const char *last_buffer(RunnerSession *session, const char *kernel, const Launch *launch) {
    Outcome outcome = run(session, &(RunRequest){kernel, launch});
    if (outcome.status != RUN_OK)
        return outcome.detail;
    const Buffer *buffer = &outcome.buffers[outcome.buffer_count - 1];
    Text text = {0};
    for (size_t at = 0; at < buffer->size; at += 4) {
        uint32_t word;
        memcpy(&word, buffer->bytes + at, sizeof word);
        text_printf(&text, "%s0x%08x", at ? "," : "", word);
    }
    return text_finish(&text, test_arena()).data;
}

static void check_samples(const SampleList *samples, const char *ptx, const char *architecture,
                          const char *option, bool expects_wrong) {
    RunnerSession *session = compile(ptx, architecture, option);
    for (uint32_t i = 0; i < samples->count; i++) {
        const Sample *sample = &samples->items[i];
        const char *words = last_buffer(session, FORMAT("k%u", i), &sample->launch);
        if (!string_equal(words, expects_wrong ? sample->wrong : sample->right))
            fail_msg("%s for %s %s: %s", sample->name, architecture, option, words);
    }
    sass_runner.close(session);
}

static Launch launch_of(const char *path) {
    Error err;
    LaunchFlags flags = {0};
    Launch launch;
    REQUIRE_OK(launch_flags_from_comment(test_arena(), path, test_read_file(path), &flags, &err) &&
                   launch_from_flags(&flags, &launch, &err),
               err);
    return launch;
}

static const char *line_after(const char *text, const char *prefix) {
    const char *start = strstr(text, prefix);
    REQUIRE(start);
    start += strlen(prefix);
    return arena_substring(test_arena(), start, strcspn(start, "\n"));
}

/* Between them these need each of the rules that values from a real GPU support. */
TEST(reproduces_known_miscompiles) {
    static const char *const names[] = {"bfe-start-32",           "bfi-length-32",
                                        "carry-from-shifted-out", "lop3-repeated-input",
                                        "madhi-unrolled-loop",    "packed-add-low-half",
                                        "rotate-negated-input",   "sat-merged-constants",
                                        "set-mask-below-zero",    "two-entry-loop-counter"};
    SampleList samples = {0};
    Text module = {0};
    text_append(&module, ".version 8.8\n.target sm_90\n.address_size 64\n");
    for (uint32_t i = 0; i < COUNT_OF(names); i++) {
        const char *path = FORMAT("crashes/ptxas/%s.ptx", names[i]);
        const char *text = test_read_file(path).data, *entry = strstr(text, ".entry");
        REQUIRE(entry && strchr(entry, '('));
        text_printf(&module, ".entry k%u%s", i, strchr(entry, '('));
        LIST_PUSH(test_arena(), &samples,
                  (Sample){path, launch_of(path), line_after(text, "right: 1="),
                           line_after(text, "wrong: 1=")});
    }
    const char *ptx = write_source("known.ptx", &module);
    check_samples(&samples, ptx, "sm_90", "-O3", true);
    check_samples(&samples, ptx, "sm_90", "-O0", false);
}

TEST(runs_ordinary_cuda_kernels) {
    char *folder = realpath("tests/data/ordinary", NULL);
    SampleList samples = {0};
    Text source = {0};
    for (Bytes rest = test_read_file("tests/data/ordinary/expected.tsv"); rest.size > 0;) {
        Bytes line = scan_until(&rest, '\n');
        Bytes name = scan_until(&line, '\t');
        const char *words = memmem(line.data, line.size, "0x", 2);
        if (!words)
            continue;
        const char *path = FORMAT("%s/%.*s", folder, (int)name.size, name.data);
        text_printf(&source, "#define kernel k%u\n#include \"%s\"\n#undef kernel\n", samples.count,
                    path);
        LIST_PUSH(test_arena(), &samples, (Sample){path, launch_of(path), line_after(words, "")});
    }
    free(folder);
    assert_true(samples.count > 0);
    const char *cuda = write_source("ordinary.cu", &source), *ptx = FORMAT("%s.ptx", cuda);
    run_tool((const char *[]){"nvcc", "-arch=sm_90", "-ptx", "-o", ptx, cuda, NULL});
    check_samples(&samples, ptx, "sm_90", "-O3", false);
    check_samples(&samples, ptx, "sm_103", "-O0", false);
    check_samples(&samples, ptx, "sm_120", "-O3", false);
    run_tool((const char *[]){"nvcc", "-arch=sm_90", "-G", "-ptx", "-o", ptx, cuda, NULL});
    check_samples(&samples, ptx, "sm_90", "-g", false);
}

TEST(provides_what_a_driver_does) {
    const char *path = "tests/runners/emulators/sass/data/module.ptx";
    Text copy = {0};
    text_append(&copy, test_read_file(path).data);
    SampleList samples = {0};
    LIST_PUSH(test_arena(), &samples,
              (Sample){path, launch_of(path), line_after(copy.data, "right: ")});
    const char *ptx = write_source("module.ptx", &copy);
    check_samples(&samples, ptx, "sm_75", "-O0", false);
    check_samples(&samples, ptx, "sm_90", "-g", false);
    check_samples(&samples, ptx, "sm_103", "-O3", false);
}

static const char module_with_variables[] =
    ".version 8.8\n.target sm_80\n.address_size 64\n"
    ".global .u32 zero;\n.visible .global .u32 device = 1;\n.common .global .u32 tentative;\n"
    ".global .attribute(.managed) .u32 managed = 2;\n.global .u64 pointer = generic(device);\n"
    ".entry k(.param .u32 n) { .reg .b32 r; .reg .b64 p; .global .u32 inner = 3;\n"
    "ld.param.u32 r, [n]; red.global.add.u32 [zero], r; red.global.add.u32 [tentative], r;\n"
    "red.global.add.u32 [managed], r; red.global.add.u32 [inner], r;\n"
    "ld.global.u64 p, [pointer]; red.add.u32 [p], r;\n"
    "{ .global .u32 twice; st.global.u32 [twice], 1; }\n"
    "{ .global .u32 twice; st.global.u32 [twice], 2; } }\n";

TEST(gives_variables_after_the_arguments) {
    static const char *const builds[][2] = {{"sm_80", "-O0"}, {"sm_120", "-O3"}};
    OutputVariable variables[] = {{"zero", 4},    {"device", 4}, {"tentative", 4},
                                  {"managed", 4}, {"inner", 4},  {"twice", 4}};
    const uint32_t expected[] = {10, 11, 10, 12, 13};
    Launch launch = test_launch("--block 1 --arg u32=10");
    Text text = {0};
    text_append(&text, module_with_variables);
    const char *ptx = write_source("variables.ptx", &text);
    for (size_t build = 0; build < COUNT_OF(builds); build++) {
        RunnerSession *session = compile(ptx, builds[build][0], builds[build][1]);
        RunRequest request = {"k", &launch, .variables = {variables, COUNT_OF(expected)}};
        run(session, &request);
        Outcome second = run(session, &request);
        REQUIRE(second.status == RUN_OK && second.buffer_count == 1 + COUNT_OF(expected));
        for (uint32_t i = 0; i < COUNT_OF(expected); i++)
            assert_memory_equal(second.buffers[1 + i].bytes, &expected[i], sizeof expected[i]);
        request.variables.count++;
        Outcome ambiguous = run(session, &request);
        assert_int_equal(ambiguous.status, RUN_UNSUPPORTED);
        assert_contains(ambiguous.detail, "no one variable twice");
        sass_runner.close(session);
    }
}

static void check_locks(const char *ptx, const char *architecture, const char *option) {
    static const char *const kernels[] = {
        "swap",           "called_then_barrier", "taken_repeatedly",  "ticket",
        "backing_off",    "counting_attempts",   "last_thread_first", "last_warp_first",
        "both_sides_wait"};
    enum { THREADS = 64, STEPS_PER_THREAD = 160000 }; /* the least that the judge allows */
    Launch launch = test_launch("--block 64 --arg u32[4]");
    RunnerSession *session = compile(ptx, architecture, option);
    RunRequest request = {.launch = &launch, .max_steps = (uint64_t)THREADS * STEPS_PER_THREAD};
    for (; request.group_order < sass_runner.group_orders; request.group_order++) {
        for (size_t i = 0; i < COUNT_OF(kernels); i++) {
            request.kernel = kernels[i];
            Outcome outcome = run(session, &request);
            if (outcome.status != RUN_OK ||
                outcome.buffers[0].bytes[3 * sizeof(uint32_t)] != THREADS)
                fail_msg("%s for %s %s in order %u: %s", kernels[i], architecture, option,
                         request.group_order, outcome.detail ? outcome.detail : "a wrong count");
        }
    }
    request = (RunRequest){"never_released", &launch, .max_steps = STEPS_PER_THREAD};
    assert_int_equal(run(session, &request).status, RUN_HANG);
    launch.grid.x = 2;
    Outcome outcome =
        run(session, &(RunRequest){"grid_barrier", &launch, .max_steps = STEPS_PER_THREAD});
    assert_int_equal(outcome.status, RUN_UNSUPPORTED);
    assert_contains(outcome.detail, "--runner gpu");
    request.watch = &(AccessLog){0};
    assert_int_equal(run(session, &request).status, RUN_HANG);
    sass_runner.close(session);
}

TEST(threads_that_wait_for_each_other_make_progress) {
    const char *ptx = path_join(test_arena(), test_folder(), "locks.ptx");
    run_tool((const char *[]){"nvcc", "-arch=sm_75", "-ptx", "-o", ptx,
                              "tests/runners/emulators/sass/data/locks.cu", NULL});
    check_locks(ptx, "sm_75", "-O3");
    check_locks(ptx, "sm_90", "-O3");
    check_locks(ptx, "sm_120", "-O0");
    run_tool((const char *[]){"nvcc", "-arch=sm_80", "-G", "-ptx", "-o", ptx,
                              "tests/runners/emulators/sass/data/locks.cu", NULL});
    check_locks(ptx, "sm_80", "-g");
}

TEST(lists_a_kernel_and_names_a_missing_one) {
    Error err;
    Text text = {0};
    text_append(&text, ".version 8.8\n.target sm_90\n.address_size 64\n"
                       ".entry first() { trap; }\n.entry second() { ret; }\n");
    RunnerSession *session = compile(write_source("two.ptx", &text), "sm_90", "-O3");
    REQUIRE_OK(sass_runner.listing(session, "second", &text, &err), err);
    assert_contains(text.data, "EXIT");
    assert_null(strstr(text.data, "first"));
    assert_false(sass_runner.listing(session, "third", &text, &err));
    assert_string_equal(err.message, "the cubin has no kernel named third");
    Launch launch = test_launch("--block 1 --arg u32=1");
    assert_contains(last_buffer(session, "second", &launch), "describes 0 parameters");
    assert_false(sass_runner.load(session, bytes_of_string("not a cubin"), &err));
    assert_false(sass_runner.listing(session, "second", &text, &err));
    text_free(&text);
    sass_runner.close(session);
}

/* ptxas leaves the conversion of a constant to the GPU, with the bytes as an immediate. */
static Bytes unpacking_kernel(const char *name, const char *two_e5m2) {
    Text text = {0};
    text_printf(&text,
                ".version 8.8\n.target sm_90\n.address_size 64\n"
                ".entry %s(.param .u64 out) { .reg .b16 h; .reg .b32 r; .reg .b64 o;\n"
                "mov.b16 h, %s; cvt.rn.f16x2.e5m2x2 r, h; ld.param.u64 o, [out];\n"
                "st.global.b32 [o], r; }\n",
                name, two_e5m2);
    return assemble(write_source("unpack.ptx", &text), "sm_90", "-O3");
}

TEST(disassembles_only_code_that_it_has_not_seen) {
    Error err;
    Launch launch = test_launch("--block 1 --arg u32[1]");
    RunnerSession *session = open_session("sm_90");
    REQUIRE_OK(sass_runner.load(session, unpacking_kernel("first", "0x3c40"), &err), err);
    REQUIRE_OK(sass_runner.load(session, unpacking_kernel("other", "0x3c44"), &err), err);
    assert_string_equal(last_buffer(session, "other", &launch), "0x3c004400");

    Bytes renamed = unpacking_kernel("renamed", "0x3c40");
    double seconds = process_tool_seconds();
    REQUIRE_OK(sass_runner.load(session, renamed, &err), err);
    assert_true(process_tool_seconds() == seconds);
    assert_string_equal(last_buffer(session, "renamed", &launch), "0x3c004000");

    Text text = {0};
    REQUIRE_OK(sass_runner.listing(session, "renamed", &text, &err), err);
    assert_contains(text.data, "renamed:");
    text_free(&text);
    sass_runner.close(session);
}

TEST(refuses_an_architecture_that_it_does_not_model) {
    Error err;
    RunnerConfig config = {0};
    REQUIRE_OK(arch_parse(ARCH_NVIDIA, "sm_70", &config.arch, &err), err);
    assert_null(sass_runner.open(&config, &err));
    assert_contains(err.message, "not sm_70");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reproduces_known_miscompiles),
        cmocka_unit_test(runs_ordinary_cuda_kernels),
        cmocka_unit_test(provides_what_a_driver_does),
        cmocka_unit_test(gives_variables_after_the_arguments),
        cmocka_unit_test(threads_that_wait_for_each_other_make_progress),
        cmocka_unit_test(lists_a_kernel_and_names_a_missing_one),
        cmocka_unit_test(disassembles_only_code_that_it_has_not_seen),
        cmocka_unit_test(refuses_an_architecture_that_it_does_not_model),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
