/* broker.h: a broker is the process that listens on a shared executor's socket. It holds the
 * executor's monitor, and gives it one client's request at a time. */
#ifndef LANESMITH_RUNNERS_HARDWARE_EXECUTOR_BROKER_H
#define LANESMITH_RUNNERS_HARDWARE_EXECUTOR_BROKER_H
#include "runners/hardware/executor/device.h"

/* Serves until a stop is requested or the parent hangs up. Returns the exit status. */
int broker_main(const Device *device);
/* A connected socket, or -1. */
int broker_connect(const char *path, Error *err);

#endif
