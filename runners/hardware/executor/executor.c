#include "runners/hardware/executor/executor.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "runners/hardware/executor/broker.h"
#include "runners/hardware/executor/child.h"
#include "runners/hardware/executor/gpu_device.h"
#include "runners/hardware/executor/payload.h"

enum { EXIT_BAD_USAGE = 2 };

typedef struct Slot {
    uint32_t number;
    DeviceImage *image;
} Slot;

typedef struct Server {
    Arena arena;
    const Device *device;
    bool has_started;
    LIST(Slot) slots;
} Server;

/* The count of slots if there is none of that number. */
static uint32_t find_slot(const Server *server, uint32_t number) {
    uint32_t at = 0;
    while (at < server->slots.count && server->slots.items[at].number != number)
        at++;
    return at;
}

static void unload(Server *server, uint32_t number) {
    uint32_t at = find_slot(server, number);
    if (at >= server->slots.count)
        return;
    server->device->unload(server->slots.items[at].image);
    LIST_REMOVE(&server->slots, at);
}

static bool load(Server *server, const Message *request, Error *err) {
    unload(server, request->slot);
    DeviceImage *image = server->device->load(request->payload, err);
    if (image)
        LIST_PUSH(&server->arena, &server->slots, (Slot){request->slot, image});
    return image != NULL;
}

static bool list(const Server *server, Arena *arena, Message *reply, Error *err) {
    GpuList found = {0};
    if (gpu_device_list(server->device->driver, arena, &found, err))
        reply->payload = payload_of_gpus(arena, found.gpus.items, found.gpus.count);
    else if (found.is_absent)
        *reply = (Message){MESSAGE_NO_GPU, .payload = message_failure(arena, err).payload};
    return found.gpus.count || found.is_absent;
}

static bool start(Server *server, Arena *arena, const Message *request, Bytes *answer, Error *err) {
    DeviceChoice choice = {0};
    memcpy(&choice, request->payload.data, MIN_OF(sizeof choice, request->payload.size));
    Gpu identity = {0};
    server->has_started =
        server->device->start(server->device->driver, arena, &choice, &identity, err);
    if (server->has_started)
        *answer = payload_of_gpus(arena, &identity, 1);
    return server->has_started;
}

static bool run(const Server *server, Arena *arena, const Message *request, Bytes *answer,
                Error *err) {
    uint32_t at = find_slot(server, request->slot);
    if (at >= server->slots.count)
        return FAIL(err, "no image is loaded");
    DeviceRequest decoded;
    Outcome outcome = {0};
    if (!payload_to_request(arena, request->payload, &decoded, err) ||
        !server->device->run(server->slots.items[at].image, arena, &decoded, &outcome, err))
        return false;
    *answer = payload_of_outcome(arena, &outcome);
    return true;
}

static bool handle(Server *server, Arena *arena, const Message *request, Message *reply,
                   Error *err) {
    switch (request->kind) {
    case MESSAGE_LIST: return list(server, arena, reply, err);
    case MESSAGE_START: return start(server, arena, request, &reply->payload, err);
    case MESSAGE_LOAD: return load(server, request, err);
    case MESSAGE_UNLOAD: unload(server, request->slot); return true;
    case MESSAGE_RUN: return run(server, arena, request, &reply->payload, err);
    default: return FAIL(err, "a worker got a message that is not a request");
    }
}

/* False once the parent has hung up. */
static bool serve_request(Server *server) {
    Arena arena = {0};
    Error err;
    Message request, reply = {MESSAGE_DONE};
    bool is_there = message_receive(EXECUTOR_SOCKET, &arena, &request, HUGE_VAL, &err);
    if (is_there && !handle(server, &arena, &request, &reply, &err))
        reply = message_failure(&arena, &err);
    is_there = is_there && message_send(EXECUTOR_SOCKET, &reply, HUGE_VAL, &err);
    arena_free(&arena);
    return is_there;
}

static _Noreturn void serve(const Device *device) {
    Server server = {.device = device};
    while (serve_request(&server))
        continue;
    while (server.slots.count)
        unload(&server, server.slots.items[0].number);
    if (server.has_started && device->stop)
        device->stop();
    _exit(EXIT_SUCCESS); /* exit handlers would make system calls that the sandbox forbids */
}

int executor_main(int argc, char **argv) {
    ChildRole role = argc > 3 ? CHILD_BROKER : CHILD_EXECUTOR;
    for (ArchFamily family = ARCH_NVIDIA; argc > 2 && family <= ARCH_X86; family++) {
        const Device *device = device_for(family);
        if (!string_equal(argv[1], device->name) || !child_attach(role, argv[2]))
            continue;
        if (role == CHILD_BROKER)
            return broker_main(device);
        serve(device);
    }
    fputs("lanesmith: workers are started by lanesmith itself, not by hand\n", stderr);
    return EXIT_BAD_USAGE;
}
