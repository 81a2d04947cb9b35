/* clock.h: elapsed and CPU time, in seconds. */
#ifndef LANESMITH_BASE_CLOCK_H
#define LANESMITH_BASE_CLOCK_H

/* From an arbitrary start; never goes back. */
double clock_now(void);
/* This process's own user and system time, children excluded. */
double clock_cpu(void);

#endif
