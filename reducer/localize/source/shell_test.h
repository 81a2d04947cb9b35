/* shell_test.h: a test that is a shell command, which passes by exiting with 0. */
#ifndef LANESMITH_REDUCER_LOCALIZE_SOURCE_SHELL_TEST_H
#define LANESMITH_REDUCER_LOCALIZE_SOURCE_SHELL_TEST_H
#include "core/base/process.h"

typedef struct TestResult {
    bool passes, hangs;
    uint64_t hash; /* of all that is the same whenever the compiler is */
} TestResult;

typedef struct ShellTest {
    const char *command;
    ProcessSpec limits;
    bool output_varies; /* between runs of one compiler, so only the exit status counts */
    TestResult original;
} ShellTest;

/* Runs it on the unchanged compiler, to learn its answer and to set its limits.
 * `seconds` is the user's limit, or 0. */
bool shell_test_open(const char *command, bool should_pass, double seconds, ShellTest *test,
                     Error *err);
bool shell_test_run(const ShellTest *test, TestResult *answer, Error *err);

bool shell_run(Arena *arena, const char *command, ProcessSpec limits, ProcessResult *result,
               Error *err);
/* How it ended, and the last of what it printed. */
const char *shell_describe(Arena *arena, const ProcessResult *result);

#endif
