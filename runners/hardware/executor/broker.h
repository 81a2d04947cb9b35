/* broker.h: the process behind a shared worker's socket. It supervises the worker proper,
 * and passes it one client's request at a time. */
#ifndef LANESMITH_RUNNERS_HARDWARE_EXECUTOR_BROKER_H
#define LANESMITH_RUNNERS_HARDWARE_EXECUTOR_BROKER_H
#include "runners/hardware/executor/device.h"

/* Serves until a stop is requested or the parent hangs up. Returns the exit status. */
int broker_main(const Device *device);
/* A connected socket, or -1. */
int broker_connect(const char *path, Error *err);

#endif
