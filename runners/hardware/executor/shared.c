#include "runners/hardware/executor/shared.h"

#include "core/base/file.h"
#include "runners/hardware/executor/child.h"

struct SharedExecutor {
    Arena arena;
    Child broker;
    const char *socket;
};

SharedExecutor *shared_executor_start(ArchFamily family, uint32_t gpu, Error *err) {
    Arena arena = {0};
    SharedExecutor *worker = ARENA_NEW(&arena, SharedExecutor);
    worker->arena = arena;
    if (child_start(&worker->broker, device_for(family), CHILD_SHARED_WORKER, err)) {
        DeviceChoice choice = {.gpu = gpu};
        Message request = {MESSAGE_START, .payload = {(const char *)&choice, sizeof choice}};
        Message reply = child_ask(&worker->broker, &worker->arena, &request, 0);
        if (message_succeeded(&reply, err)) {
            worker->socket = reply.payload.data;
            return worker;
        }
    }
    shared_executor_stop(worker);
    return NULL;
}

const char *shared_executor_socket(const SharedExecutor *worker) {
    return worker->socket;
}

void shared_executor_stop(SharedExecutor *worker) {
    child_stop(&worker->broker);
    Error ignored; /* the broker has removed the folder, unless it was killed */
    if (worker->socket)
        folder_remove(path_folder(&worker->arena, worker->socket), &ignored);
    arena_free(&worker->arena);
}
