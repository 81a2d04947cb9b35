#include "runners/hardware/executor/monitor.h"

#include <string.h>

#include "core/base/stop.h"
#include "runners/hardware/executor/driver.h"
#include "runners/hardware/executor/known_answer.h"
#include "runners/hardware/executor/payload.h"

enum {
    KNOWN_ANSWER_SLOT = 0,
    REPEATS_BEFORE_REPORT = 2,
    /* The x86 executor's limit is on CPU time, of which a loaded machine gives it little. */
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

static Message ask(ExecutorMonitor *monitor, Arena *arena, MessageKind kind, uint32_t slot,
                   Bytes payload) {
    double extra = kind == MESSAGE_RUN ? SLOWDOWN_ALLOWED * payload_timeout_seconds(payload) : 0;
    return child_ask(&monitor->executor, arena, &(Message){kind, slot, .payload = payload}, extra);
}

/* Turns MESSAGE_RUN_ENDED into an ordinary reply with an Outcome. */
static Message as_outcome(const ExecutorMonitor *monitor, Arena *arena, Message reply) {
    if (reply.kind != MESSAGE_RUN_ENDED)
        return reply;
    Outcome outcome = {RUN_FAULT, ""};
    if (reply.payload.size >= sizeof outcome.status) {
        memcpy(&outcome.status, reply.payload.data, sizeof outcome.status);
        outcome.detail = reply.payload.data + sizeof outcome.status;
    }
    const Driver *driver = monitor->device->driver;
    if (driver && driver->abort_for_resources &&
        strstr(outcome.detail, driver->abort_for_resources))
        outcome.status = RUN_UNSUPPORTED;
    return (Message){MESSAGE_DONE, .payload = payload_of_outcome(arena, &outcome)};
}

bool monitor_start(ExecutorMonitor *monitor, Error *err) {
    if (monitor->executor.pid)
        return true;
    if (!child_start(&monitor->executor, monitor->device, CHILD_EXECUTOR, err))
        return false;
    monitor->generation++;
    monitor->is_checked = monitor->has_run = false;
    Arena arena = {0};
    Bytes choice = {(const char *)&monitor->choice, sizeof monitor->choice};
    Message reply = ask(monitor, &arena, MESSAGE_START, 0, choice);
    bool started = message_succeeded(&reply, err);
    if (started)
        keep(&monitor->identity, reply.payload);
    else
        child_stop(&monitor->executor);
    arena_free(&arena);
    return started;
}

static bool check_known_answer(ExecutorMonitor *monitor, Arena *arena, Bytes image, Error *err) {
    Message reply = ask(monitor, arena, MESSAGE_LOAD, KNOWN_ANSWER_SLOT, image);
    if (!message_succeeded(&reply, err))
        return false;
    RunRequest request = known_answer_request(arena);
    Bytes payload = payload_of_request(arena, &request);
    reply =
        as_outcome(monitor, arena, ask(monitor, arena, MESSAGE_RUN, KNOWN_ANSWER_SLOT, payload));
    Outcome outcome;
    if (message_succeeded(&reply, err) &&
        payload_to_outcome(arena, reply.payload, &request, &outcome, err) &&
        known_answer_check(&request, &outcome, err))
        return true;
    error_prefix(err, "GPU %u failed its known-answer check: ", monitor->choice.gpu);
    child_stop(&monitor->executor);
    return false;
}

static bool make_ready(ExecutorMonitor *monitor, const MonitorClient *client, Arena *arena,
                       Error *err) {
    if (!monitor_start(monitor, err))
        return false;
    if (monitor->is_checked || !client->known_answer.size)
        return true;
    monitor->is_checked =
        check_known_answer(monitor, arena, bytes_of_text(&client->known_answer), err);
    return monitor->is_checked;
}

static Message attempt(ExecutorMonitor *monitor, MonitorClient *client, Arena *arena,
                       const Message *request) {
    Error err;
    uint64_t generation = monitor->generation;
    if (!make_ready(monitor, client, arena, &err)) {
        Message failure = message_failure(arena, &err);
        /* An older executor may have died of something else, so try again in a new one. */
        if (generation == monitor->generation && !monitor->executor.pid)
            failure.kind = MESSAGE_ABANDONED;
        return failure;
    }
    if (request->kind == MESSAGE_IDENTIFY || request->kind == MESSAGE_CHECK)
        return (Message){MESSAGE_DONE, .payload = bytes_of_text(&monitor->identity)};
    if (client->loaded_in != monitor->generation) {
        Message reply =
            ask(monitor, arena, MESSAGE_LOAD, client->slot, bytes_of_text(&client->image));
        if (reply.kind != MESSAGE_DONE)
            return reply;
        client->loaded_in = monitor->generation;
    }
    if (request->kind == MESSAGE_LOAD)
        return (Message){MESSAGE_DONE};
    monitor->has_run = true;
    return ask(monitor, arena, MESSAGE_RUN, client->slot, request->payload);
}

Message monitor_serve(ExecutorMonitor *monitor, MonitorClient *client, Arena *arena,
                      const Message *request) {
    if (!client->slot)
        client->slot = KNOWN_ANSWER_SLOT + ++monitor->slots_given;
    if (request->kind == MESSAGE_CHECK) {
        keep(&client->known_answer, request->payload);
        monitor->is_checked = false; /* this also shows that the client's compiler suits */
    } else if (request->kind == MESSAGE_LOAD) {
        keep(&client->image, request->payload);
        client->loaded_in = 0;
    } else if (request->kind == MESSAGE_RUN_AFRESH && monitor->has_run) {
        child_stop(&monitor->executor);
    }
    for (unsigned endings = 0, abandonments = 0;;) {
        Message reply = attempt(monitor, client, arena, request);
        if (reply.kind == MESSAGE_RUN_ENDED) {
            if (++endings == REPEATS_BEFORE_REPORT)
                return as_outcome(monitor, arena, reply);
        } else if (reply.kind != MESSAGE_ABANDONED) {
            return reply;
        } else if (++abandonments == REPEATS_BEFORE_REPORT || stop_requested()) {
            return (Message){MESSAGE_FAILED, .payload = reply.payload};
        }
    }
}

void monitor_drop_client(ExecutorMonitor *monitor, MonitorClient *client) {
    Arena arena = {0};
    if (monitor->executor.pid && client->loaded_in == monitor->generation)
        ask(monitor, &arena, MESSAGE_UNLOAD, client->slot, (Bytes){0});
    arena_free(&arena);
    text_free(&client->known_answer);
    text_free(&client->image);
}

void monitor_stop(ExecutorMonitor *monitor) {
    child_stop(&monitor->executor);
    text_free(&monitor->identity);
}
