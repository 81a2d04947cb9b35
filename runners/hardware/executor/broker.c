#include "runners/hardware/executor/broker.h"

#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "core/base/clock.h"
#include "core/base/file.h"
#include "core/base/stop.h"
#include "runners/hardware/executor/executor.h"
#include "runners/hardware/executor/monitor.h"

enum { POLL_MILLISECONDS = 250 };
enum { PARENT_WAIT, LISTENER_WAIT, FIRST_CLIENT_WAIT };

typedef struct Broker {
    Arena arena;
    ExecutorMonitor monitor;
    const char *folder;
    LIST(struct pollfd) waits;
    LIST(MonitorClient) clients; /* in the order of their waits */
    double reported_seconds;
} Broker;

/* A socket's address is short, and $TMPDIR need not be, so this goes through a descriptor. */
static int open_socket(const char *path, bool listens) {
    Arena arena = {0};
    int folder = open(path_folder(&arena, path), O_PATH | O_DIRECTORY | O_CLOEXEC);
    arena_free(&arena);
    if (folder < 0)
        return -1;
    struct sockaddr_un address = {AF_UNIX};
    snprintf(address.sun_path, sizeof address.sun_path, "/proc/self/fd/%d/%s", folder,
             path_name(path));
    const struct sockaddr *name = (const struct sockaddr *)&address;
    int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (fd >= 0 && (listens ? bind(fd, name, sizeof address) || listen(fd, SOMAXCONN)
                            : connect(fd, name, sizeof address))) {
        close(fd);
        fd = -1;
    }
    close(folder);
    return fd;
}

int broker_connect(const char *path, Error *err) {
    int fd = open_socket(path, false);
    if (fd < 0)
        error_set_errno(err, "cannot reach the shared GPU worker at %s", path);
    return fd;
}

static void wait_on(Broker *broker, int fd) {
    LIST_PUSH(&broker->arena, &broker->waits, (struct pollfd){fd, POLLIN, 0});
}

static bool start(Broker *broker, Bytes *path, Error *err) {
    Message request;
    if (!message_receive(EXECUTOR_SOCKET, &broker->arena, &request, HUGE_VAL, err))
        return false;
    if (request.kind != MESSAGE_START || request.payload.size != sizeof(DeviceChoice))
        return FAIL(err, "the shared worker was not told its GPU");
    memcpy(&broker->monitor.choice, request.payload.data, sizeof(DeviceChoice));
    if (!monitor_start(&broker->monitor, err))
        return false;
    broker->folder = folder_create_temporary(&broker->arena, err);
    if (!broker->folder)
        return false;
    *path = bytes_of_string(path_join(&broker->arena, broker->folder, "socket"));
    int listener = open_socket(path->data, true);
    if (listener < 0)
        return FAIL_ERRNO(err, "cannot listen at %s", path->data);
    wait_on(broker, EXECUTOR_SOCKET);
    wait_on(broker, listener);
    return true;
}

static void accept_client(Broker *broker) {
    int fd = accept4(broker->waits.items[LISTENER_WAIT].fd, NULL, NULL, SOCK_CLOEXEC);
    if (fd < 0)
        return;
    wait_on(broker, fd);
    LIST_PUSH(&broker->arena, &broker->clients, (MonitorClient){0});
}

static void drop_client(Broker *broker, uint32_t client) {
    close(broker->waits.items[FIRST_CLIENT_WAIT + client].fd);
    monitor_drop_client(&broker->monitor, &broker->clients.items[client]);
    LIST_REMOVE(&broker->waits, FIRST_CLIENT_WAIT + client);
    LIST_REMOVE(&broker->clients, client);
}

/* False once the client has gone. */
static bool serve(Broker *broker, int fd, MonitorClient *client) {
    Arena arena = {0};
    Error ignored;
    Message request;
    bool is_there = message_receive(fd, &arena, &request, HUGE_VAL, &ignored);
    if (is_there) {
        Message reply = monitor_serve(&broker->monitor, client, &arena, &request);
        double used = clock_cpu() + executor_cpu_seconds();
        reply.cpu_seconds = used - broker->reported_seconds;
        broker->reported_seconds = used;
        is_there = message_send(fd, &reply, HUGE_VAL, &ignored);
    }
    arena_free(&arena);
    return is_there;
}

static void serve_in_turn(Broker *broker) {
    while (!stop_requested()) {
        if (poll(broker->waits.items, broker->waits.count, POLL_MILLISECONDS) <= 0)
            continue;
        if (broker->waits.items[PARENT_WAIT].revents)
            return;
        for (uint32_t client = broker->clients.count; client-- > 0 && !stop_requested();) {
            const struct pollfd *wait = &broker->waits.items[FIRST_CLIENT_WAIT + client];
            if (wait->revents && !serve(broker, wait->fd, &broker->clients.items[client]))
                drop_client(broker, client);
        }
        if (broker->waits.items[LISTENER_WAIT].revents)
            accept_client(broker);
    }
}

int broker_main(const Device *device) {
    stop_catch_signals();
    Broker broker = {.monitor = {device}};
    Error err;
    Message reply = {MESSAGE_DONE};
    bool started = start(&broker, &reply.payload, &err);
    if (!started)
        reply = message_failure(&broker.arena, &err);
    if (message_send(EXECUTOR_SOCKET, &reply, HUGE_VAL, &err) && started)
        serve_in_turn(&broker);
    if (broker.folder)
        folder_remove(broker.folder, &err);
    monitor_stop(&broker.monitor);
    while (broker.clients.count)
        drop_client(&broker, broker.clients.count - 1);
    arena_free(&broker.arena);
    return started ? EXIT_SUCCESS : EXIT_FAILURE;
}
