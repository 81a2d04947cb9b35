#include "runners/hardware/executor/supervisor.h"

#include <string.h>

#include "core/base/stop.h"
#include "runners/hardware/executor/driver.h"
#include "runners/hardware/executor/known_answer.h"
#include "runners/hardware/executor/payload.h"

enum {
    KNOWN_ANSWER_SLOT = 0,
    TIMES_TO_BELIEVE = 2,
    /* The x86 worker's limit is on CPU time, of which a loaded machine gives it little. */
    SLOWDOWN_ALLOWED = 20,
};

static Bytes bytes_of_text(const Text *text) {
    return (Bytes){text_string(text), text->size};
}

static void keep(Text *text, Bytes bytes) {
    text_free(text);
    if (bytes.size)
        text_append_bytes(text, bytes.data, bytes.size);
}

static Message ask(ExecutorMonitor *supervisor, Arena *arena, MessageKind kind, uint32_t slot,
                   Bytes payload) {
    double extra = kind == MESSAGE_RUN ? SLOWDOWN_ALLOWED * payload_timeout_seconds(payload) : 0;
    return child_ask(&supervisor->worker, arena, &(Message){kind, slot, .payload = payload}, extra);
}

/* Turns a worker's last words on a run into an ordinary outcome. */
static Message as_outcome(const ExecutorMonitor *supervisor, Arena *arena, Message reply) {
    if (reply.kind != MESSAGE_RUN_ENDED)
        return reply;
    Outcome outcome = {RUN_FAULT, ""};
    if (reply.payload.size >= sizeof outcome.status) {
        memcpy(&outcome.status, reply.payload.data, sizeof outcome.status);
        outcome.detail = reply.payload.data + sizeof outcome.status;
    }
    const Driver *driver = supervisor->device->driver;
    if (driver && driver->abort_for_resources &&
        strstr(outcome.detail, driver->abort_for_resources))
        outcome.status = RUN_UNSUPPORTED;
    return (Message){MESSAGE_DONE, .payload = payload_of_outcome(arena, &outcome)};
}

bool supervisor_start(ExecutorMonitor *supervisor, Error *err) {
    if (supervisor->worker.pid)
        return true;
    if (!child_start(&supervisor->worker, supervisor->device, CHILD_WORKER, err))
        return false;
    supervisor->generation++;
    supervisor->is_checked = supervisor->has_run = false;
    Arena arena = {0};
    Bytes choice = {(const char *)&supervisor->choice, sizeof supervisor->choice};
    Message reply = ask(supervisor, &arena, MESSAGE_START, 0, choice);
    bool started = message_succeeded(&reply, err);
    if (started)
        keep(&supervisor->identity, reply.payload);
    else
        child_stop(&supervisor->worker);
    arena_free(&arena);
    return started;
}

static bool check_known_answer(ExecutorMonitor *supervisor, Arena *arena, Bytes image, Error *err) {
    Message reply = ask(supervisor, arena, MESSAGE_LOAD, KNOWN_ANSWER_SLOT, image);
    if (!message_succeeded(&reply, err))
        return false;
    RunRequest request = known_answer_request(arena);
    Bytes job = payload_of_request(arena, &request);
    reply =
        as_outcome(supervisor, arena, ask(supervisor, arena, MESSAGE_RUN, KNOWN_ANSWER_SLOT, job));
    Outcome outcome;
    if (message_succeeded(&reply, err) &&
        payload_to_outcome(arena, reply.payload, &request, &outcome, err) &&
        known_answer_check(&request, &outcome, err))
        return true;
    error_prefix(err, "GPU %u failed its known-answer check: ", supervisor->choice.gpu);
    child_stop(&supervisor->worker);
    return false;
}

static bool make_ready(ExecutorMonitor *supervisor, const Client *client, Arena *arena,
                       Error *err) {
    if (!supervisor_start(supervisor, err))
        return false;
    if (supervisor->is_checked || !client->known_answer.size)
        return true;
    supervisor->is_checked =
        check_known_answer(supervisor, arena, bytes_of_text(&client->known_answer), err);
    return supervisor->is_checked;
}

static Message attempt(ExecutorMonitor *supervisor, Client *client, Arena *arena,
                       const Message *request) {
    Error err;
    uint64_t generation = supervisor->generation;
    if (!make_ready(supervisor, client, arena, &err)) {
        Message failure = message_failure(arena, &err);
        /* An older worker may have died of something else; a new one has no excuse. */
        if (generation == supervisor->generation && !supervisor->worker.pid)
            failure.kind = MESSAGE_ABANDONED;
        return failure;
    }
    if (request->kind == MESSAGE_IDENTIFY || request->kind == MESSAGE_CHECK)
        return (Message){MESSAGE_DONE, .payload = bytes_of_text(&supervisor->identity)};
    if (client->loaded_in != supervisor->generation) {
        Message reply =
            ask(supervisor, arena, MESSAGE_LOAD, client->slot, bytes_of_text(&client->image));
        if (reply.kind != MESSAGE_DONE)
            return reply;
        client->loaded_in = supervisor->generation;
    }
    if (request->kind == MESSAGE_LOAD)
        return (Message){MESSAGE_DONE};
    supervisor->has_run = true;
    return ask(supervisor, arena, MESSAGE_RUN, client->slot, request->payload);
}

Message supervisor_serve(ExecutorMonitor *supervisor, Client *client, Arena *arena,
                         const Message *request) {
    if (!client->slot)
        client->slot = KNOWN_ANSWER_SLOT + ++supervisor->slots_given;
    if (request->kind == MESSAGE_CHECK) {
        keep(&client->known_answer, request->payload);
        supervisor->is_checked = false; /* this also shows that the client's compiler suits */
    } else if (request->kind == MESSAGE_LOAD) {
        keep(&client->image, request->payload);
        client->loaded_in = 0;
    } else if (request->kind == MESSAGE_RUN_AFRESH && supervisor->has_run) {
        child_stop(&supervisor->worker);
    }
    for (unsigned endings = 0, abandonments = 0;;) {
        Message reply = attempt(supervisor, client, arena, request);
        if (reply.kind == MESSAGE_RUN_ENDED) {
            if (++endings == TIMES_TO_BELIEVE)
                return as_outcome(supervisor, arena, reply);
        } else if (reply.kind != MESSAGE_ABANDONED) {
            return reply;
        } else if (++abandonments == TIMES_TO_BELIEVE || stop_requested()) {
            return (Message){MESSAGE_FAILED, .payload = reply.payload};
        }
    }
}

void supervisor_dismiss(ExecutorMonitor *supervisor, Client *client) {
    Arena arena = {0};
    if (supervisor->worker.pid && client->loaded_in == supervisor->generation)
        ask(supervisor, &arena, MESSAGE_UNLOAD, client->slot, (Bytes){0});
    arena_free(&arena);
    text_free(&client->known_answer);
    text_free(&client->image);
}

void supervisor_stop(ExecutorMonitor *supervisor) {
    child_stop(&supervisor->worker);
    text_free(&supervisor->identity);
}
