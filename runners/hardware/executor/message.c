#include "runners/hardware/executor/message.h"

#include <errno.h>
#include <poll.h>
#include <sys/socket.h>

#include "core/base/stop.h"

enum { POLL_MILLISECONDS = 250, MAX_PAYLOAD_BYTES = 1 << 30 };

typedef struct Header {
    uint32_t kind, slot;
    uint64_t size;
    double cpu_seconds;
} Header;

/* Counts idle polls instead of reading a clock, so that time spent suspended is free. */
static bool await(int socket, short event, double idle_seconds, Error *err) {
    for (uint64_t idle = 0; (double)idle * POLL_MILLISECONDS / 1000 < idle_seconds;) {
        if (stop_requested())
            return FAIL(err, "interrupted");
        int ready = poll(&(struct pollfd){socket, event, 0}, 1, POLL_MILLISECONDS);
        if (ready > 0)
            return true;
        if (ready < 0 && errno != EINTR)
            return FAIL_ERRNO(err, "cannot wait");
        idle += ready == 0;
    }
    return FAIL(err, "no answer for %g seconds", idle_seconds);
}

static bool send_bytes(int socket, Bytes rest, double idle_seconds, Error *err) {
    while (rest.size) {
        ssize_t sent = send(socket, rest.data, rest.size, MSG_DONTWAIT | MSG_NOSIGNAL);
        if (sent >= 0)
            rest = (Bytes){rest.data + sent, rest.size - (size_t)sent};
        else if (errno != EAGAIN && errno != EINTR)
            return FAIL(err, "the connection closed");
        else if (!await(socket, POLLOUT, idle_seconds, err))
            return false;
    }
    return true;
}

static bool receive_bytes(int socket, void *bytes, size_t size, double idle_seconds, Error *err) {
    for (size_t done = 0; done < size;) {
        ssize_t got = recv(socket, (char *)bytes + done, size - done, MSG_DONTWAIT);
        if (got > 0)
            done += (size_t)got;
        else if (got == 0 || (errno != EAGAIN && errno != EINTR))
            return FAIL(err, "the connection closed");
        else if (!await(socket, POLLIN, idle_seconds, err))
            return false;
    }
    return true;
}

bool message_send(int socket, const Message *message, double idle_seconds, Error *err) {
    if (message->payload.size > MAX_PAYLOAD_BYTES)
        return FAIL(err, "an image or a launch's buffers take at most %d bytes", MAX_PAYLOAD_BYTES);
    Header header = {message->kind, message->slot, message->payload.size, message->cpu_seconds};
    return send_bytes(socket, (Bytes){(const char *)&header, sizeof header}, idle_seconds, err) &&
           send_bytes(socket, message->payload, idle_seconds, err);
}

bool message_receive(int socket, Arena *arena, Message *message, double idle_seconds, Error *err) {
    Header header = {0};
    if (!receive_bytes(socket, &header, sizeof header, idle_seconds, err))
        return false;
    if (header.kind > MESSAGE_RUN_ENDED || header.size > MAX_PAYLOAD_BYTES)
        return FAIL(err, "a message was malformed");
    char *payload = arena_alloc(arena, header.size + 1, 1);
    *message = (Message){
        (MessageKind)header.kind, header.slot, header.cpu_seconds, {payload, header.size}};
    return receive_bytes(socket, payload, header.size, idle_seconds, err);
}

Message message_failure(Arena *arena, const Error *err) {
    return (Message){MESSAGE_FAILED, .payload = bytes_of_string(arena_string(arena, err->message))};
}

bool message_succeeded(const Message *reply, Error *err) {
    return reply->kind == MESSAGE_DONE ||
           FAIL(err, "%.*s", (int)reply->payload.size, reply->payload.data);
}
