/* session.h: the functions of a Runner whose code runs in an executor. A session starts an
 * executor of its own, unless RunnerConfig.shared_executor names one. */
#ifndef LANESMITH_RUNNERS_HARDWARE_EXECUTOR_SESSION_H
#define LANESMITH_RUNNERS_HARDWARE_EXECUTOR_SESSION_H
#include "runners/runner.h"

typedef struct KnownAnswerBuild {
    Bytes image;        /* of known_answer.h's kernel, ready for the driver */
    const char *linker; /* the program that linked it, or NULL if it needs none */
} KnownAnswerBuild;

typedef bool BuildKnownAnswer(Arena *arena, const RunnerConfig *config, KnownAnswerBuild *built,
                              Error *err);

/* `build` is NULL for the CPU. */
RunnerSession *session_open(const RunnerConfig *config, BuildKnownAnswer *build, Error *err);
const char *session_linker(const RunnerSession *session);
/* Runs fail from now until the next load that succeeds. */
void session_forget_image(RunnerSession *session);
/* The same, but they are RUN_UNSUPPORTED for this reason. */
void session_decline_runs(RunnerSession *session, const Error *reason);
bool session_load(RunnerSession *session, Bytes image, Error *err);
bool session_run(RunnerSession *session, Arena *arena, const RunRequest *request, Outcome *outcome,
                 Error *err);
const char *session_describe(const RunnerSession *session);
void session_restart(RunnerSession *session);
void session_close(RunnerSession *session);

/* The fields of a Runner that are the same for all hardware. */
#define EXECUTOR_RUNNER_FIELDS                                                                     \
    .is_hardware = true, .run = session_run, .describe = session_describe,                         \
    .restart = session_restart, .close = session_close

#endif
