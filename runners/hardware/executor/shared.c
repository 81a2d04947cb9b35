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
    SharedExecutor *executor = ARENA_NEW(&arena, SharedExecutor);
    executor->arena = arena;
    if (child_start(&executor->broker, device_for(family), CHILD_BROKER, err)) {
        DeviceChoice choice = {.gpu = gpu};
        Message request = {MESSAGE_START, .payload = {(const char *)&choice, sizeof choice}};
        Message reply = child_ask(&executor->broker, &executor->arena, &request, 0);
        if (message_succeeded(&reply, err)) {
            executor->socket = reply.payload.data;
            return executor;
        }
    }
    shared_executor_stop(executor);
    return NULL;
}

const char *shared_executor_socket(const SharedExecutor *executor) {
    return executor->socket;
}

void shared_executor_stop(SharedExecutor *executor) {
    child_stop(&executor->broker);
    Error ignored; /* the broker has removed the folder, unless it was killed */
    if (executor->socket)
        folder_remove(path_folder(&executor->arena, executor->socket), &ignored);
    arena_free(&executor->arena);
}
