#include "reducer/localize/bisect/bisect.h"

#include <stdlib.h>
#include <string.h>

#include "reducer/localize/bisect/dumps.h"

#define PASS_LINE "BISECT: running pass ("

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
    LIST_EACH(guess, &bisection->guesses) {
        Presence presence = BUG_UNDECIDED;
        if (*guess >= low && *guess < high && !try_steps(bug, bisection, *guess, &presence, err))
            return false;
        high = presence == BUG_PRESENT ? *guess : high;
        low = presence == BUG_ABSENT ? *guess + 1 : low;
    }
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
    return strstr(messages.data, arena_printf(arena, PASS_LINE "%u) ", number));
}

uint32_t bisection_count_passes(Bytes messages) {
    const char *end = messages.data + messages.size;
    uint32_t count = 0;
    for (const char *at = messages.data;
         (at = memmem(at, (size_t)(end - at), PASS_LINE, strlen(PASS_LINE))); at++)
        count = (uint32_t)strtoul(at + strlen(PASS_LINE), NULL, 10);
    return count;
}

/* From "BISECT: running pass (14) instcombine on kernel". */
static const char *name_in_line(Arena *arena, const char *line) {
    const char *name = strstr(line, ") ") + 2;
    size_t length = strcspn(name, "\n");
    const char *end = memmem(name, length, " on ", strlen(" on "));
    return printable_text(arena, name, end ? (size_t)(end - name) : length);
}

bool bisect_passes(const Bug *bug, Arena *arena, const Bytes *log, uint32_t likely,
                   BisectedPass *found, Error *err) {
    *found = (BisectedPass){NO_INDEX};
    Probe all;
    if (!log) {
        Stage logged = stage_with(arena, bug_stage(bug), "-opt-bisect-limit=-1");
        if (!bug_probe(bug, arena, &logged, &all, err))
            return false;
        if (bug_presence(bug, all.verdict) != BUG_PRESENT)
            return true;
        log = &all.messages;
    }
    uint32_t guesses[] = {likely - 1, likely, 0};
    Bisection passes = {*bug_stage(bug), .most = bisection_count_passes(*log),
                        .guesses = {guesses, likely ? COUNT_OF(guesses) : 0}};
    if (passes.most && !bisection_run(bug, &passes, &found->number, err))
        return false;
    const char *line = bisection_find_pass(arena, *log, found->number);
    found->name = line ? name_in_line(arena, line) : NULL;
    return true;
}
