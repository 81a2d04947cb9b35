/* supervisor.h: keeps one worker alive for its clients, without touching a driver itself.
 * It starts the worker when needed, checks it with the known-answer kernel, and reloads
 * a client's image into it. Whatever ends a worker is tried again in a new one that holds
 * no other client's image, and is reported only if it happens twice. */
#ifndef LANESMITH_RUNNERS_HARDWARE_EXECUTOR_SUPERVISOR_H
#define LANESMITH_RUNNERS_HARDWARE_EXECUTOR_SUPERVISOR_H
#include "runners/hardware/executor/child.h"

/* Set the first two fields, and zero the rest. */
typedef struct ExecutorMonitor {
    const Device *device;
    DeviceChoice choice;
    Child worker;
    uint64_t generation; /* counts the workers */
    bool is_checked, has_run;
    uint32_t slots_given;
    Text identity; /* the worker's Gpu, as a payload */
} ExecutorMonitor;

/* What is kept for one session. Zeroed at first. */
typedef struct Client {
    Text known_answer, image;
    uint32_t slot;
    uint64_t loaded_in; /* the generation that holds the image */
} Client;

bool supervisor_start(ExecutorMonitor *supervisor, Error *err);
/* Answers a session's request with MESSAGE_DONE or MESSAGE_FAILED. */
Message supervisor_serve(ExecutorMonitor *supervisor, Client *client, Arena *arena,
                         const Message *request);
void supervisor_dismiss(ExecutorMonitor *supervisor, Client *client);
void supervisor_stop(ExecutorMonitor *supervisor);

#endif
