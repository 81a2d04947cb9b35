/* vector_clock.h: a time for each thread of a grid, 0 until it is raised.
 * Clocks are counted references to trees that share what they have in common, so
 * a copy is free and a join costs only what differs. NULL is the clock of zeros. */
#ifndef LANESMITH_EXEC_VECTOR_CLOCK_H
#define LANESMITH_EXEC_VECTOR_CLOCK_H
#include <stdint.h>

#include "core/base/arena.h"

typedef struct VectorClock VectorClock;

typedef struct ClockPool {
    Arena *arena;
    VectorClock *spare;
    unsigned height; /* of every tree */
} ClockPool;

ClockPool clock_pool_create(Arena *arena, uint32_t thread_count);

uint32_t vector_clock_time(const ClockPool *pool, const VectorClock *clock, uint32_t thread);
/* Makes `into` another reference to `from`. Assigning NULL frees a clock. */
void vector_clock_assign(ClockPool *pool, VectorClock **into, VectorClock *from);
/* These two only ever make times later. */
void vector_clock_raise(ClockPool *pool, VectorClock **clock, uint32_t thread, uint32_t time);
void vector_clock_join(ClockPool *pool, VectorClock **into, VectorClock *from);

#endif
