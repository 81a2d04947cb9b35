/* sessions.h: short ways to drive a hardware runner. Each fails the test if its step does not
 * go as its name says. */
#ifndef LANESMITH_TESTS_RUNNERS_HARDWARE_EXECUTOR_SESSIONS_H
#define LANESMITH_TESTS_RUNNERS_HARDWARE_EXECUTOR_SESSIONS_H
#include <sys/types.h>

#include "runners/runner.h"
#include "tests/support/test.h"

typedef struct Opened {
    const Runner *runner;
    RunnerSession *session;
} Opened;

/* Call this first in main. In an executor, it does not return. */
void serve_if_executor(int argc, char **argv);

Bytes compile_with(const char *tool, const char *const *options, const char *source);
RunnerConfig config_for(ArchFamily family, const char *arch);
/* With a time limit that only a real hang reaches. */
RunRequest request_for(const char *kernel, const char *launch);

Opened must_open(const Runner *runner, RunnerConfig config);
void must_load(Opened opened, Bytes image);
Outcome must_serve(Opened opened, RunRequest request);
Outcome must_run(Opened opened, const char *kernel, const char *launch);
void close_opened(Opened opened);

/* These return the error's message. */
const char *must_fail_to_open(const Runner *runner, RunnerConfig config);
const char *must_fail_to_load(Opened opened, Bytes image);
const char *must_fail_to_run(Opened opened, const char *kernel, const char *launch);

/* A buffer after a run that finished, as 32-bit words in hexadecimal: "1,ff". */
const char *words_of(Outcome outcome, uint32_t argument);
/* The detail of an outcome that has this status. */
const char *detail_of(Outcome outcome, RunStatus status);

/* One of the children of a process that is alive, or 0. */
pid_t living_child_of(pid_t parent);
bool is_alive(pid_t process);

#endif
