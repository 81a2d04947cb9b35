#include "reducer/localize/bisect/bisect.h"

#include <string.h>

/* LLVM may crash when half its work is skipped, so the neighbours of a step are tried too. */
enum { MAX_NEIGHBOURS = 12 };

const char *bisection_argument(Arena *arena, const char *counter, uint32_t steps) {
    if (!counter)
        return arena_printf(arena, "-opt-bisect-limit=%u", steps);
    /* A counter takes the steps to run, from 0. It has no word for none, and refuses 0-0. */
    if (steps <= 1)
        return arena_printf(arena, "-debug-counter=%s=%d", counter, steps ? 0 : INT32_MAX);
    return arena_printf(arena, "-debug-counter=%s=0-%u", counter, steps - 1);
}

static bool try_steps(const Bug *bug, const Bisection *bisection, uint32_t steps,
                      Presence *presence, Error *err) {
    Arena scratch = {0};
    Stage stage = stage_with(&scratch, &bisection->stage,
                             bisection_argument(&scratch, bisection->counter, steps));
    Probe probe;
    bool ok = bug_probe(bug, &scratch, &stage, &probe, err);
    *presence = ok ? bug_presence(bug, probe.verdict) : BUG_UNDECIDED;
    arena_free(&scratch);
    return ok;
}

/* Tries the middle of `low` to `high`, both included, and then outwards until one is decided. */
static bool try_middle(const Bug *bug, const Bisection *bisection, uint32_t low, uint32_t high,
                       uint32_t *steps, Presence *presence, Error *err) {
    uint32_t middle = low + (high - low) / 2;
    *presence = BUG_UNDECIDED;
    for (uint32_t i = 0; i <= MIN_OF(high - low, MAX_NEIGHBOURS) && *presence == BUG_UNDECIDED;
         i++) {
        *steps = i % 2 ? middle + (i + 1) / 2 : middle - i / 2;
        if (!try_steps(bug, bisection, *steps, presence, err))
            return false;
    }
    return true;
}

bool bisection_run(const Bug *bug, const Bisection *bisection, uint32_t *steps, Error *err) {
    uint32_t low = bisection->least, high = bisection->most;
    while (low < high) {
        uint32_t tried;
        Presence presence;
        if (!try_middle(bug, bisection, low, high - 1, &tried, &presence, err))
            return false;
        if (presence == BUG_UNDECIDED)
            break;
        if (presence == BUG_PRESENT)
            high = tried;
        else
            low = tried + 1;
    }
    *steps = low == high ? high : NO_INDEX;
    return true;
}

const char *bisection_find_pass(Arena *arena, Bytes messages, uint32_t number) {
    return strstr(messages.data, arena_printf(arena, "BISECT: running pass (%u) ", number));
}
