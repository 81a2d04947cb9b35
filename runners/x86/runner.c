#include "runners/worker/session.h"

static RunnerSession *open_session(const RunnerConfig *config, Error *err) {
    return session_open(config, NULL, err);
}

const Runner x86_runner = WORKER_RUNNER("x86", open_session, session_load);
