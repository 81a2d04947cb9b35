/* message.h: what sessions, monitors and executors say to each other over a socket.
 * Both ends are the same program, so values travel as they lie in memory. A kernel can
 * corrupt its executor, so nothing that is received is trusted to be well formed. */
#ifndef LANESMITH_RUNNERS_HARDWARE_EXECUTOR_MESSAGE_H
#define LANESMITH_RUNNERS_HARDWARE_EXECUTOR_MESSAGE_H
#include "core/base/error.h"
#include "core/base/text.h"

typedef enum MessageKind {
    /* Requests. Each gets one reply, whose payload is named after the arrow. */
    MESSAGE_LIST,       /* -> a Gpu for each device */
    MESSAGE_START,      /* a DeviceChoice -> its Gpu; from a broker, the socket's path */
    MESSAGE_IDENTIFY,   /* to a monitor -> its executor's Gpu */
    MESSAGE_CHECK,      /* to a monitor: the known-answer image */
    MESSAGE_LOAD,       /* an image */
    MESSAGE_UNLOAD,     /* to an executor */
    MESSAGE_RUN,        /* a DeviceRequest -> an Outcome */
    MESSAGE_RUN_AFRESH, /* to a monitor: the same, in a new executor */
    /* Replies. After the last two, the executor is gone. */
    MESSAGE_DONE,
    MESSAGE_FAILED,    /* the error's text */
    MESSAGE_NO_GPU,    /* the same, from a list, if the machine just has none */
    MESSAGE_ABANDONED, /* the same */
    MESSAGE_RUN_ENDED, /* a RunStatus, then the detail's text */
} MessageKind;

typedef struct Message {
    MessageKind kind;
    uint32_t slot;      /* which of an executor's images */
    double cpu_seconds; /* what a shared executor has used since its last reply */
    Bytes payload;
} Message;

/* Both wait at most `idle_seconds` for progress (HUGE_VAL for no limit), and give
 * up when a stop is requested. Sending allocates nothing. */
bool message_send(int socket, const Message *message, double idle_seconds, Error *err);
/* The payload is followed by a NUL. */
bool message_receive(int socket, Arena *arena, Message *message, double idle_seconds, Error *err);

Message message_failure(Arena *arena, const Error *err);
/* Whether a reply is MESSAGE_DONE; if not, its text goes to `err`. */
bool message_succeeded(const Message *reply, Error *err);

#endif
