/* child.h: an executor or a broker, as the process that started it sees it.
 * A zeroed Child is not running. A running one is linked into a list, so it must not be moved. */
#ifndef LANESMITH_RUNNERS_HARDWARE_EXECUTOR_CHILD_H
#define LANESMITH_RUNNERS_HARDWARE_EXECUTOR_CHILD_H
#include <sys/types.h>

#include "runners/hardware/executor/device.h"
#include "runners/hardware/executor/message.h"

typedef enum ChildRole { CHILD_EXECUTOR, CHILD_BROKER } ChildRole;

typedef struct Child Child;
struct Child {
    pid_t pid; /* 0 unless it runs */
    const Device *device;
    ChildRole role;
    int socket;
    int output; /* a memory file with what it printed */
    Child *next_running;
};

/* `child` must not be running. */
bool child_start(Child *child, const Device *device, ChildRole role, Error *err);
/* Sends a request and waits for the reply, `extra_seconds` longer than a driver is given
 * otherwise. If the child dies or stays silent, the reply is MESSAGE_ABANDONED and says
 * so. After that or MESSAGE_RUN_ENDED, it is no longer running. */
Message child_ask(Child *child, Arena *arena, const Message *request, double extra_seconds);
/* Gives it a moment to end by itself, then kills it. */
void child_stop(Child *child);

/* In the child: ties its life to the parent's, whose process id it was given. False if that
 * process did not start it, or has gone. */
bool child_attach(ChildRole role, const char *parent);
/* Adds to executor_cpu_seconds. */
void child_count_cpu(double seconds);

#endif
