#include "runners/hardware/executor/session.h"

#include <math.h>
#include <unistd.h>

#include "core/base/stop.h"
#include "runners/hardware/executor/broker.h"
#include "runners/hardware/executor/monitor.h"
#include "runners/hardware/executor/payload.h"

typedef struct Session {
    Arena arena;
    int broker; /* the shared executor's socket, or -1 to use `monitor` and `client` */
    ExecutorMonitor monitor;
    MonitorClient client;
    KnownAnswerBuild known_answer;
    const char *description;
    bool has_image, wants_fresh_executor;
    Error refusal; /* if it has a message: why the last image cannot run anywhere */
} Session;

static bool ask_broker(Session *session, Arena *arena, const Message *request, Message *reply,
                       Error *err) {
    /* No limit: other sessions may be ahead, and the broker has limits of its own. */
    if (message_send(session->broker, request, HUGE_VAL, err) &&
        message_receive(session->broker, arena, reply, HUGE_VAL, err)) {
        child_count_cpu(reply->cpu_seconds);
        return true;
    }
    if (!stop_requested())
        error_prefix(err, "lost the shared GPU worker: ");
    return false;
}

static bool ask(Session *session, Arena *arena, MessageKind kind, Bytes payload, Bytes *answer,
                Error *err) {
    Message request = {kind, .payload = payload}, reply;
    if (session->broker < 0)
        reply = monitor_serve(&session->monitor, &session->client, arena, &request);
    else if (!ask_broker(session, arena, &request, &reply, err))
        return false;
    *answer = reply.payload;
    return message_succeeded(&reply, err);
}

static bool identify_device(Session *session, const RunnerConfig *config, BuildKnownAnswer *build,
                            Error *err) {
    Arena *arena = &session->arena;
    Bytes answer;
    GpuList found = {0};
    if (!ask(session, arena, MESSAGE_IDENTIFY, (Bytes){0}, &answer, err) ||
        !payload_to_gpus(arena, answer, &found, err))
        return false;
    const Gpu *gpu = &found.gpus.items[0];
    if (!build) {
        session->description = gpu->name;
        return true;
    }
    session->description = arena_printf(arena, "GPU %u: %s (%s), %s", gpu->index, gpu->name,
                                        gpu->arch.name, gpu->driver);
    if (!gpu_runs(gpu, &config->arch))
        return FAIL(err, "GPU %u (%s) is %s, and cannot run code for %s", gpu->index, gpu->name,
                    gpu->arch.name, config->arch.name);
    return build(arena, config, &session->known_answer, err) &&
           ask(session, arena, MESSAGE_CHECK, session->known_answer.image, &answer, err);
}

RunnerSession *session_open(const RunnerConfig *config, BuildKnownAnswer *build, Error *err) {
    Arena arena = {0};
    Session *session = ARENA_NEW(&arena, Session);
    *session = (Session){
        .arena = arena,
        .broker = -1,
        .monitor = {device_for(config->arch.family), {config->arch, config->gpu}},
    };
    bool shares = config->shared_executor && build;
    if (shares)
        session->broker = broker_connect(config->shared_executor, err);
    if ((!shares || session->broker >= 0) && identify_device(session, config, build, err))
        return (RunnerSession *)session;
    session_close((RunnerSession *)session);
    return NULL;
}

const char *session_linker(const RunnerSession *session) {
    return ((const Session *)session)->known_answer.linker;
}

void session_forget_image(RunnerSession *session) {
    session_decline_runs(session, &(Error){""});
}

void session_decline_runs(RunnerSession *session, const Error *reason) {
    Session *self = (Session *)session;
    self->has_image = false;
    self->refusal = *reason;
}

bool session_load(RunnerSession *session, Bytes image, Error *err) {
    Session *self = (Session *)session;
    Arena scratch = {0};
    Bytes nothing;
    self->has_image = ask(self, &scratch, MESSAGE_LOAD, image, &nothing, err);
    arena_free(&scratch);
    return self->has_image;
}

bool session_run(RunnerSession *session, Arena *arena, const RunRequest *request, Outcome *outcome,
                 Error *err) {
    Session *self = (Session *)session;
    if (!self->has_image && self->refusal.message[0]) {
        *outcome = (Outcome){RUN_UNSUPPORTED, arena_string(arena, self->refusal.message)};
        return true;
    }
    if (!self->has_image)
        return FAIL(err, "no image is loaded");
    MessageKind kind = self->wants_fresh_executor ? MESSAGE_RUN_AFRESH : MESSAGE_RUN;
    self->wants_fresh_executor = false;
    Arena scratch = {0};
    Bytes answer;
    bool ran = ask(self, &scratch, kind, payload_of_request(&scratch, request), &answer, err) &&
               payload_to_outcome(arena, answer, request, outcome, err);
    arena_free(&scratch);
    return ran;
}

const char *session_describe(const RunnerSession *session) {
    return ((const Session *)session)->description;
}

void session_restart(RunnerSession *session) {
    ((Session *)session)->wants_fresh_executor = true;
}

void session_close(RunnerSession *session) {
    Session *self = (Session *)session;
    if (self->broker >= 0)
        close(self->broker);
    monitor_stop(&self->monitor);
    monitor_drop_client(&self->monitor, &self->client);
    arena_free(&self->arena);
}
