/* What the CUDA and HIP runners have in common: each test runs once for each. */
#include <stdlib.h>

#include "tests/runners/hardware/executor/standins.h"

static const Vendor *vendor;

/* Faults are set in the environment, which only a new executor reads. */
static void inject_from_now(Opened gpu, const char *fault, unsigned times) {
    assert_int_equal(standins_count("misuse"), 0);
    standins_reset();
    standins_inject(fault, times);
    gpu.runner->restart(gpu.session);
}

static Opened open_and_run(void) {
    standins_reset();
    Opened gpu = vendor_open(vendor, NULL);
    assert_scales(gpu);
    return gpu;
}

TEST(checks_the_gpu_first_and_gives_everything_back) {
    setenv("CUDA_LAUNCH_BLOCKING", "1", true);
    setenv("HIP_LAUNCH_BLOCKING", "1", true);
    Opened gpu = open_and_run();
    assert_contains(gpu.runner->describe(gpu.session), "GPU 0: lanesmith stand-in, not a real GPU");
    assert_contains(gpu.runner->describe(gpu.session), vendor->arch);
    Outcome larger = must_run(gpu, "scale", "--arg u32[9000]=7 --arg u32[1] --arg u32=2");
    assert_string_equal(words_of(larger, 1), "e");
    assert_int_equal(larger.buffers[0].size, 36000);
    close_opened(gpu);
    assert_contains(standins_events(), "init load check load run run unload unload");
}

TEST(variables_start_afresh_in_each_run) {
    Opened gpu = open_and_run();
    must_load(gpu, vendor_image(vendor, true));
    for (int run = 0; run < 2; run++)
        assert_string_equal(words_of(must_run(gpu, "count", SCALE_LAUNCH), 1), SCALED);
    assert_contains(must_fail_to_run(gpu, "scale", SCALE_LAUNCH), "cannot find the kernel scale");
    close_opened(gpu);
}

TEST(variables_come_back_after_the_arguments) {
    const char *ptx = ".visible .global .u32 pair[2] = {5, 6};\n.global .u32 zero;\n"
                      ".entry count() { st.global.u32 [zero], 1; ret; }\n";
    const char *ir = "@pair = hidden addrspace(1) global [2 x i32] [i32 5, i32 6], section \"a\"\n"
                     "@zero = weak addrspace(1) global i32 0, section \"b\"\n"
                     "define amdgpu_kernel void @count() { ret void }\n";
    Opened gpu = open_and_run();
    must_load(gpu, vendor_compile(vendor, vendor == &nvidia ? ptx : ir, NULL));
    RunRequest request = request_for("count", SCALE_LAUNCH);
    LIST_PUSH(test_arena(), &request.variables, (OutputVariable){"zero", 4});
    LIST_PUSH(test_arena(), &request.variables, (OutputVariable){"pair", 8});
    for (int run = 0; run < 2; run++) {
        Outcome outcome = must_serve(gpu, request);
        assert_string_equal(words_of(outcome, 1), SCALED);
        assert_string_equal(words_of(outcome, 3), "3");
        assert_string_equal(words_of(outcome, 4), "8,6");
    }
    request.variables.items[1].size = 12;
    assert_contains(detail_of(must_serve(gpu, request), RUN_UNSUPPORTED), "pair of 12 bytes");
    request.variables.items[0].name = "absent";
    assert_contains(detail_of(must_serve(gpu, request), RUN_UNSUPPORTED), "no variable absent");
    close_opened(gpu);
}

TEST(a_machine_that_cannot_run_the_code_does_not_open) {
    static const struct {
        const char *variable, *value, *message;
    } setups[] = {
        {"STANDIN_GPUS", "", "GPU is visible"},
        {"STANDIN_FAULT", "init=34", "the toolkit's stub"},
        {"STANDIN_FAULT", "init=803", "differ in version"},
        {"STANDIN_FAULT", "init=abort", "signal 6 (Aborted); it printed: Memory access fault"},
        {"STANDIN_FAULT", "select=46", "exclusive mode"},
        {"STANDIN_FAULT", "allocate=2", "cannot allocate GPU memory"},
        {"STANDIN_FAULT", "check=wrong", "GPU 0 failed its known-answer check: thread 0 gave"},
        {"STANDIN_FAULT", "check=700", "failed its known-answer check: illegal address"},
        {"STANDIN_GPUS", "sm_80,gfx1201", "and cannot run code for"},
    };
    for (size_t i = 0; i < COUNT_OF(setups); i++) {
        standins_reset();
        setenv(setups[i].variable, setups[i].value, true);
        assert_contains(must_fail_to_open(vendor->runner, vendor_config(vendor)),
                        setups[i].message);
        assert_int_equal(standins_count("run"), 0);
    }
    setenv("LANESMITH_CUDA_LIBRARY", "/nonexistent/driver.so", true);
    setenv("LANESMITH_HIP_LIBRARY", "libm.so.6", true);
    assert_contains(must_fail_to_open(vendor->runner, vendor_config(vendor)),
                    vendor == &nvidia ? "no NVIDIA driver: /nonexistent" : "lacks hipInit");
}

TEST(what_the_kernel_did_twice_is_an_outcome) {
    static const struct {
        const char *fault;
        RunStatus status;
        const char *detail;
    } endings[] = {
        {"run=700", RUN_FAULT, "illegal address (error 700)"},
        {"download=716", RUN_FAULT, "misaligned address"},
        {"run=overrun", RUN_FAULT, "wrote outside argument 1, at offset -1"},
        {"run=702", RUN_HANG, "display watchdog"},
        {"run=hang", RUN_HANG, "still running after 0.02 seconds"},
    };
    Opened gpu = open_and_run();
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        RunRequest request = request_for("scale", SCALE_LAUNCH);
        if (string_equal(endings[i].fault, "run=hang"))
            request.timeout_seconds = 0.02;
        inject_from_now(gpu, endings[i].fault, 2);
        assert_contains(detail_of(must_serve(gpu, request), endings[i].status), endings[i].detail);
        assert_scales(gpu);
        assert_contains(standins_events(), "init load check load run injected "
                                           "init load check load run injected "
                                           "init load check load run");
    }
    close_opened(gpu);
}

TEST(what_happens_only_once_is_not_reported) {
    static const char *const faults[] = {"run=700",   "run=702",    "run=overrun", "run=999",
                                         "run=abort", "load=abort", "launch=226"};
    Opened gpu = open_and_run();
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        inject_from_now(gpu, faults[i], 1);
        assert_scales(gpu);
        assert_int_equal(standins_count("injected"), 1);
    }
    close_opened(gpu);
}

TEST(the_machines_troubles_are_errors) {
    static const struct {
        const char *fault, *message;
        unsigned times;
    } troubles[] = {
        {"launch=719", "cannot launch the kernel", 2},
        {"launch=abort", "worker ended with signal 6", 2},
        {"run=214", "cannot wait for the kernel", 2},
        {"run=810", "(810)", 2},
        {"download=999", "cannot copy from the GPU", 2},
        {"load=209", "cannot load the image", 1},
    };
    Opened gpu = open_and_run();
    for (size_t i = 0; i < COUNT_OF(troubles); i++) {
        inject_from_now(gpu, troubles[i].fault, troubles[i].times);
        assert_contains(must_fail_to_run(gpu, "scale", SCALE_LAUNCH), troubles[i].message);
        assert_scales(gpu);
    }
    inject_from_now(gpu, "run=lose", 1);
    assert_contains(must_fail_to_run(gpu, "scale", SCALE_LAUNCH), "GPU is visible");
    close_opened(gpu);
}

TEST(only_the_runtime_of_hip_reports_faults_by_aborting) {
    Opened gpu = open_and_run();
    inject_from_now(gpu, "run=abort", 0);
    const char *detail = vendor == &amd ? detail_of(must_run(gpu, "scale", SCALE_LAUNCH), RUN_FAULT)
                                        : must_fail_to_run(gpu, "scale", SCALE_LAUNCH);
    assert_contains(detail, "it printed: Memory access fault by the stand-in");
    close_opened(gpu);
}

TEST(a_wrong_value_comes_back_as_it_is) {
    Opened gpu = open_and_run();
    inject_from_now(gpu, "run=wrong", 1);
    assert_string_equal(words_of(must_run(gpu, "scale", SCALE_LAUNCH), 1), "e,13");
    gpu.runner->restart(gpu.session);
    assert_scales(gpu);
    assert_int_equal(standins_count("init"), 2);
    close_opened(gpu);
}

TEST(a_launch_over_the_kernels_limits_is_unsupported) {
    standins_reset();
    setenv("STANDIN_MAX_THREADS", "256", true);
    Opened gpu = vendor_open(vendor, NULL);
    assert_contains(detail_of(must_run(gpu, "scale", "--block 32,9"), RUN_UNSUPPORTED),
                    "takes at most 256 threads in a block, not 288");
    assert_contains(detail_of(must_run(gpu, "scale", "--shared 250000"), RUN_UNSUPPORTED),
                    "that much shared memory");
    assert_scales(gpu);
    close_opened(gpu);
}

TEST(a_launch_that_is_refused_is_unsupported_and_keeps_the_executor) {
    static const char *const refusals[][2] = {{"launch=701", "more registers or memory"},
                                              {"launch=1", "does not suit the kernel"},
                                              {"launch=2", "no room for the kernel's local memory"},
                                              {"launch=9", "does not suit the kernel"},
                                              {"launch=912", "cluster size"}};
    Opened gpu = open_and_run();
    for (size_t i = 0; i < COUNT_OF(refusals); i++) {
        inject_from_now(gpu, refusals[i][0], 1);
        assert_contains(detail_of(must_run(gpu, "scale", SCALE_LAUNCH), RUN_UNSUPPORTED),
                        refusals[i][1]);
        assert_scales(gpu);
        assert_int_equal(standins_count("init"), 1);
    }
    inject_from_now(gpu, "run=701", 0);
    assert_contains(detail_of(must_run(gpu, "scale", SCALE_LAUNCH), RUN_UNSUPPORTED), "(701)");
    close_opened(gpu);
}

TEST(numbers_follow_the_visible_devices_and_a_bad_gpu_is_refused) {
    standins_reset();
    const char *gpus = arena_printf(test_arena(), "%s,%s", vendor->arch, vendor->arch);
    setenv("STANDIN_GPUS", gpus, true);
    setenv("STANDIN_FAULT_GPU", "1", true);
    standins_inject("check=wrong", 0);
    RunnerConfig first = vendor_config(vendor), second = first;
    second.gpu = 1;
    assert_contains(must_fail_to_open(vendor->runner, second), "GPU 1 failed its known-answer");
    setenv(vendor->visible_variable, "1,0", true);
    assert_contains(must_fail_to_open(vendor->runner, first), "GPU 0 failed its known-answer");
    close_opened(must_open(vendor->runner, second));
    setenv(vendor->visible_variable, "0", true);
    assert_contains(must_fail_to_open(vendor->runner, second), "GPU 1: 1 is visible");
}

int main(int argc, char **argv) {
    serve_if_executor(argc, argv);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(checks_the_gpu_first_and_gives_everything_back),
        cmocka_unit_test(variables_start_afresh_in_each_run),
        cmocka_unit_test(variables_come_back_after_the_arguments),
        cmocka_unit_test(a_machine_that_cannot_run_the_code_does_not_open),
        cmocka_unit_test(what_the_kernel_did_twice_is_an_outcome),
        cmocka_unit_test(what_happens_only_once_is_not_reported),
        cmocka_unit_test(the_machines_troubles_are_errors),
        cmocka_unit_test(only_the_runtime_of_hip_reports_faults_by_aborting),
        cmocka_unit_test(a_wrong_value_comes_back_as_it_is),
        cmocka_unit_test(a_launch_over_the_kernels_limits_is_unsupported),
        cmocka_unit_test(a_launch_that_is_refused_is_unsupported_and_keeps_the_executor),
        cmocka_unit_test(numbers_follow_the_visible_devices_and_a_bad_gpu_is_refused),
    };
    vendor = &nvidia;
    int failures = cmocka_run_group_tests_name("cuda", tests, NULL, NULL);
    vendor = &amd;
    return failures + cmocka_run_group_tests_name("hip", tests, NULL, NULL);
}
