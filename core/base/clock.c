#include "core/base/clock.h"

#include <time.h>

static double seconds_on(clockid_t id) {
    struct timespec time;
    clock_gettime(id, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

double clock_now(void) {
    return seconds_on(CLOCK_MONOTONIC);
}

double clock_cpu(void) {
    return seconds_on(CLOCK_PROCESS_CPUTIME_ID);
}
