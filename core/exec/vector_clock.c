#include "core/exec/vector_clock.h"

#include <stdbool.h>
#include <string.h>

enum { LEAF_BITS = 5, LEAF_TIMES = 1 << LEAF_BITS, BRANCH_BITS = 4, BRANCHES = 1 << BRANCH_BITS };

/* A node is changed only while it has a single reference. */
struct VectorClock {
    uint32_t references;
    union {
        uint32_t times[LEAF_TIMES];      /* at height 0 */
        VectorClock *children[BRANCHES]; /* above */
        VectorClock *next_spare;
    };
};

ClockPool clock_pool_create(Arena *arena, uint32_t thread_count) {
    ClockPool pool = {.arena = arena};
    for (uint64_t covered = LEAF_TIMES; covered < thread_count; covered *= BRANCHES)
        pool.height++;
    return pool;
}

static unsigned branch_of(uint32_t thread, unsigned height) {
    return (thread >> (LEAF_BITS + (height - 1) * BRANCH_BITS)) % BRANCHES;
}

static VectorClock *retain(VectorClock *node) {
    if (node)
        node->references++;
    return node;
}

static void release(ClockPool *pool, VectorClock *node, unsigned height) {
    if (!node || --node->references)
        return;
    for (unsigned i = 0; height && i < BRANCHES; i++)
        release(pool, node->children[i], height - 1);
    node->next_spare = pool->spare;
    pool->spare = node;
}

static VectorClock *copy_node(ClockPool *pool, const VectorClock *original, unsigned height) {
    VectorClock *node = pool->spare;
    if (node)
        pool->spare = node->next_spare;
    else
        node = ARENA_NEW(pool->arena, VectorClock);
    *node = original ? *original : (VectorClock){0};
    node->references = 1;
    for (unsigned i = 0; height && i < BRANCHES; i++)
        retain(node->children[i]);
    return node;
}

uint32_t vector_clock_time(const ClockPool *pool, const VectorClock *clock, uint32_t thread) {
    for (unsigned height = pool->height; clock && height; height--)
        clock = clock->children[branch_of(thread, height)];
    return clock ? clock->times[thread % LEAF_TIMES] : 0;
}

void vector_clock_assign(ClockPool *pool, VectorClock **into, VectorClock *from) {
    VectorClock *old = *into;
    *into = retain(from);
    release(pool, old, pool->height);
}

static VectorClock *make_exclusive(ClockPool *pool, VectorClock **slot, unsigned height) {
    VectorClock *old = *slot;
    if (old && old->references == 1)
        return old;
    *slot = copy_node(pool, old, height);
    if (old)
        old->references--;
    return *slot;
}

void vector_clock_raise(ClockPool *pool, VectorClock **clock, uint32_t thread, uint32_t time) {
    if (vector_clock_time(pool, *clock, thread) >= time)
        return;
    for (unsigned height = pool->height; height; height--)
        clock = &make_exclusive(pool, clock, height)->children[branch_of(thread, height)];
    make_exclusive(pool, clock, 0)->times[thread % LEAF_TIMES] = time;
}

/* Returns a new reference, to `b` or `a` if one will do: joins must not undo the sharing. */
static VectorClock *joined(ClockPool *pool, VectorClock *a, VectorClock *b, unsigned height) {
    if (!a || !b || a == b)
        return retain(a ? a : b);
    VectorClock both = {0};
    for (unsigned i = 0; !height && i < LEAF_TIMES; i++)
        both.times[i] = MAX_OF(a->times[i], b->times[i]);
    for (unsigned i = 0; height && i < BRANCHES; i++)
        if (a->children[i] || b->children[i])
            both.children[i] = joined(pool, a->children[i], b->children[i], height - 1);

    VectorClock *result;
    if (memcmp(both.times, b->times, sizeof both.times) == 0)
        result = retain(b);
    else if (memcmp(both.times, a->times, sizeof both.times) == 0)
        result = retain(a);
    else
        result = copy_node(pool, &both, height);
    for (unsigned i = 0; height && i < BRANCHES; i++)
        if (both.children[i])
            both.children[i]->references--; /* `result` still holds it */
    return result;
}

void vector_clock_join(ClockPool *pool, VectorClock **into, VectorClock *from) {
    VectorClock *old = *into;
    *into = joined(pool, old, from, pool->height);
    release(pool, old, pool->height);
}
