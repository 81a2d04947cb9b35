#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/base/file.h"
#include "core/base/process.h"
#include "core/base/stop.h"
#include "runners/hardware/executor/executor.h"
#include "runners/hardware/executor/shared.h"
#include "tests/runners/hardware/executor/standins.h"

enum { NAP_MICROSECONDS = 10000, AMPLE_NAPS = 6000, CLIENTS = 3, RUNS_PER_CLIENT = 30 };

static SharedExecutor *start_shared(void) {
    Error err;
    SharedExecutor *executor = shared_executor_start(ARCH_NVIDIA, 0, &err);
    REQUIRE_OK(executor, err);
    return executor;
}

static void await_end_of(pid_t process) {
    for (int naps = 0; is_alive(process) && naps < AMPLE_NAPS; naps++)
        usleep(NAP_MICROSECONDS);
    assert_false(is_alive(process));
}

TEST(sessions_share_one_process_and_keep_their_own_images) {
    standins_reset();
    double cpu_before = executor_cpu_seconds();
    SharedExecutor *executor = start_shared();
    const char *folder = path_folder(test_arena(), shared_executor_socket(executor));
    struct stat status;
    REQUIRE(stat(folder, &status) == 0);
    assert_int_equal(status.st_mode & ACCESSPERMS, S_IRWXU);

    Opened first = vendor_open(&nvidia, shared_executor_socket(executor));
    Opened second = vendor_open(&nvidia, shared_executor_socket(executor));
    must_load(second, vendor_image(&nvidia, true));
    assert_scales(first);
    assert_string_equal(words_of(must_run(second, "count", SCALE_LAUNCH), 1), SCALED);
    assert_contains(must_fail_to_run(first, "count", SCALE_LAUNCH), "cannot find the kernel");
    close_opened(second);
    assert_scales(first);
    assert_int_equal(standins_count("init"), 1);
    assert_true(executor_cpu_seconds() > cpu_before);

    shared_executor_stop(executor);
    assert_false(folder_exists(folder));
    assert_int_equal(living_child_of(getpid()), 0);
    assert_contains(must_fail_to_run(first, "scale", SCALE_LAUNCH), "lost the shared GPU worker");
    close_opened(first);
}

/* The first client's kernel traps every time. No other client may notice. */
static bool behave_as_client(const char *socket, bool traps) {
    Error err;
    RunnerConfig config = vendor_config(&nvidia);
    config.shared_executor = socket;
    RunnerSession *session = cuda_runner.open(&config, &err);
    bool is_right = session && cuda_runner.load(session, vendor_image(&nvidia, false), &err);
    RunRequest request = request_for(traps ? "fault" : "scale", SCALE_LAUNCH);
    for (int run = 0; is_right && run < RUNS_PER_CLIENT; run++) {
        Outcome outcome;
        is_right = cuda_runner.run(session, test_arena(), &request, &outcome, &err) &&
                   outcome.status == (traps ? RUN_FAULT : RUN_OK) &&
                   (traps || string_equal(words_of(outcome, 1), SCALED));
    }
    return is_right;
}

TEST(one_clients_faults_are_never_blamed_on_another) {
    standins_reset();
    vendor_image(&nvidia, false);
    SharedExecutor *executor = start_shared();
    pid_t clients[CLIENTS];
    for (int i = 0; i < CLIENTS; i++) {
        clients[i] = fork();
        if (clients[i] == 0)
            _exit(!behave_as_client(shared_executor_socket(executor), i == 0));
    }
    for (int i = 0; i < CLIENTS; i++) {
        int status = -1;
        waitpid(clients[i], &status, 0);
        assert_int_equal(status, 0);
    }
    assert_int_equal(standins_count("run"), (CLIENTS + 1) * RUNS_PER_CLIENT);
    shared_executor_stop(executor);
}

TEST(a_gpu_that_cannot_be_used_is_refused_at_the_start) {
    standins_reset();
    Error err;
    assert_null(shared_executor_start(ARCH_AMD, 3, &err));
    assert_string_equal(err.message, "there is no AMD GPU 3: 1 is visible");
    assert_int_equal(living_child_of(getpid()), 0);
    RunnerConfig config = vendor_config(&amd);
    config.shared_executor = "/nonexistent/socket";
    assert_contains(must_fail_to_open(&hip_runner, config), "cannot reach the shared GPU worker");
}

TEST(the_socket_may_lie_deeper_than_an_address_is_long) {
    standins_reset();
    Error err;
    const char *deep = arena_printf(test_arena(), "%s/%0200d", test_folder(), 0);
    const char *before = arena_string(test_arena(), path_folder(test_arena(), test_folder()));
    REQUIRE_OK(folder_create(deep, &err), err);
    setenv("TMPDIR", deep, true);
    SharedExecutor *executor = start_shared();
    setenv("TMPDIR", before, true);
    assert_contains(shared_executor_socket(executor), deep);
    Opened gpu = vendor_open(&nvidia, shared_executor_socket(executor));
    assert_scales(gpu);
    close_opened(gpu);
    shared_executor_stop(executor);
}

typedef struct Orphans {
    pid_t broker, executor;
    char folder[4096];
} Orphans;

TEST(executors_and_their_folder_go_when_the_parent_is_killed) {
    standins_reset();
    int channel[2];
    REQUIRE(pipe(channel) == 0);
    Orphans orphans = {0};
    pid_t parent = fork();
    if (parent == 0) {
        const char *folder = path_folder(test_arena(), shared_executor_socket(start_shared()));
        memcpy(orphans.folder, folder, strnlen(folder, sizeof orphans.folder - 1));
        orphans.broker = living_child_of(getpid());
        orphans.executor = living_child_of(orphans.broker);
        raise(write(channel[1], &orphans, sizeof orphans) > 0 ? SIGKILL : SIGABRT);
    }
    close(channel[1]);
    waitpid(parent, NULL, 0);
    REQUIRE(read(channel[0], &orphans, sizeof orphans) == sizeof orphans && orphans.executor);
    close(channel[0]);
    await_end_of(orphans.broker);
    await_end_of(orphans.executor);
    assert_false(folder_exists(orphans.folder));
}

TEST(a_driver_that_stalls_is_an_error) {
    standins_reset();
    standins_inject("init=stall", 0);
    setenv("LANESMITH_DRIVER_TIMEOUT", "0.1", true);
    assert_contains(must_fail_to_open(&cuda_runner, vendor_config(&nvidia)),
                    "lost the cuda worker: no answer for 0.1 seconds");
    assert_int_equal(living_child_of(getpid()), 0);
}

static int run_while_stopping(UNUSED void *context) {
    Opened gpu = vendor_open(&nvidia, NULL);
    stop_request();
    const char *message = must_fail_to_run(gpu, "scale", SCALE_LAUNCH);
    return string_equal(message, "interrupted") && !living_child_of(getpid()) ? 0 : 1;
}

TEST(a_stop_request_ends_a_run_that_hangs) {
    standins_reset();
    standins_inject("run=hang", 0);
    Error err;
    ProcessResult result;
    ProcessSpec spec = {(const char *const[]){"client", NULL}, .function = run_while_stopping};
    REQUIRE_OK(process_run(test_arena(), &spec, &result, &err), err);
    assert_true(process_succeeded(&result));
}

int main(int argc, char **argv) {
    serve_if_executor(argc, argv);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sessions_share_one_process_and_keep_their_own_images),
        cmocka_unit_test(one_clients_faults_are_never_blamed_on_another),
        cmocka_unit_test(a_gpu_that_cannot_be_used_is_refused_at_the_start),
        cmocka_unit_test(the_socket_may_lie_deeper_than_an_address_is_long),
        cmocka_unit_test(executors_and_their_folder_go_when_the_parent_is_killed),
        cmocka_unit_test(a_driver_that_stalls_is_an_error),
        cmocka_unit_test(a_stop_request_ends_a_run_that_hangs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
