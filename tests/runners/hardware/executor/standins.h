/* standins.h: the two GPU runners, each with its stand-in driver. See fake_gpu.h. */
#ifndef LANESMITH_TESTS_RUNNERS_HARDWARE_EXECUTOR_STANDINS_H
#define LANESMITH_TESTS_RUNNERS_HARDWARE_EXECUTOR_STANDINS_H
#include "tests/runners/hardware/executor/sessions.h"

/* For the kernels `scale` and `count`, which then give SCALED. */
#define SCALE_LAUNCH "--block 2 --arg u32[2]=5,6 --arg u32[2] --arg u32=3"
#define SCALED "f,13"

typedef struct Vendor {
    const Runner *runner;
    ArchFamily family;
    const char *arch, *visible_variable;
} Vendor;

extern const Vendor nvidia, amd;

/* Names the stand-ins, in canned mode, with an empty log and no other setting. */
void standins_reset(void);
/* `times` is 0 for always. */
void standins_inject(const char *fault, unsigned times);
/* The log so far, with spaces between the events. Fails the test if a stand-in was misused. */
const char *standins_events(void);
unsigned standins_count(const char *event);

RunnerConfig vendor_config(const Vendor *vendor);
/* An image with the empty kernels `scale` and `fault`; or with `count` and a variable. */
Bytes vendor_image(const Vendor *vendor, bool has_variable);
Bytes vendor_compile(const Vendor *vendor, const char *source, const char *option);
/* A session with the first of those images loaded. */
Opened vendor_open(const Vendor *vendor, const char *shared_executor);
void assert_scales(Opened opened);

#endif
