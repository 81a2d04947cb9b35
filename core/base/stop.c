#include "core/base/stop.h"

#include <signal.h>
#include <stddef.h>

#include "core/base/attributes.h"

static volatile sig_atomic_t requested;

static void on_signal(UNUSED int number) {
    requested = 1;
}

void stop_catch_signals(void) {
    /* No SA_RESTART: a blocked call must return, so that its loop sees the flag. */
    struct sigaction action = {.sa_handler = on_signal};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
}

void stop_request(void) {
    requested = 1;
}

bool stop_requested(void) {
    return requested;
}
