/* stop.h: Ctrl-C and SIGTERM as a flag that long loops poll, so that they can
 * keep their results and clean up. */
#ifndef LANESMITH_BASE_STOP_H
#define LANESMITH_BASE_STOP_H
#include <stdbool.h>

void stop_catch_signals(void);
void stop_request(void);
bool stop_requested(void);

#endif
