#include "cli/campaign_options.h"

#include <sched.h>

enum { MAX_WORKERS = 1024 };

bool option_workers(Arena *arena, const Option *option, const char *value, void *field,
                    Error *err) {
    return option_count(arena, option, value, field, err) &&
           (*(uint32_t *)field <= MAX_WORKERS || FAIL(err, "-j is at most %d", MAX_WORKERS));
}

uint32_t workers_or_default(uint32_t given) {
    cpu_set_t cores;
    if (given)
        return given;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? (uint32_t)CPU_COUNT(&cores) : 1;
}
