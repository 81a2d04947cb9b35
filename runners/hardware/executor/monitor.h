/* monitor.h: a monitor keeps one executor running for its clients, and never calls a driver itself.
 * It starts the executor when needed, checks it with the known-answer kernel, and loads a client's
 * image into it. A request that ends the executor is tried again in a new one, which holds no other
 * client's image. The ending is reported only if it happens twice. */
#ifndef LANESMITH_RUNNERS_HARDWARE_EXECUTOR_MONITOR_H
#define LANESMITH_RUNNERS_HARDWARE_EXECUTOR_MONITOR_H
#include "runners/hardware/executor/child.h"

/* Set the first two fields, and zero the rest. */
typedef struct ExecutorMonitor {
    const Device *device;
    DeviceChoice choice;
    Child executor;
    uint64_t generation; /* how many executors it has started */
    bool is_checked;     /* this executor gave the known answer */
    bool has_run;        /* it has run a client's kernel */
    uint32_t slots_given;
    Text identity; /* the executor's Gpu, as a payload */
} ExecutorMonitor;

/* What a monitor keeps for one session. Zeroed at first. */
typedef struct MonitorClient {
    Text known_answer, image;
    uint32_t slot;
    uint64_t loaded_in; /* the generation that holds the image */
} MonitorClient;

/* Starts the executor, unless it is running. */
bool monitor_start(ExecutorMonitor *monitor, Error *err);
/* Answers a session's request with MESSAGE_DONE or MESSAGE_FAILED. */
Message monitor_serve(ExecutorMonitor *monitor, MonitorClient *client, Arena *arena,
                      const Message *request);
/* Unloads its image, and frees what was kept for it. */
void monitor_drop_client(ExecutorMonitor *monitor, MonitorClient *client);
void monitor_stop(ExecutorMonitor *monitor);

#endif
