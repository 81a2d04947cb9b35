/* random.h: seeded random numbers (SplitMix64).
 * Stored launch lines name seeds, so the sequence must never change. C leaves
 * the order of a call's arguments open: draw in separate statements, or gcc and
 * clang builds will disagree. */
#ifndef LANESMITH_BASE_RANDOM_H
#define LANESMITH_BASE_RANDOM_H
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "core/base/attributes.h"

typedef struct Random {
    uint64_t state;
} Random;

Random random_seeded(uint64_t seed);
/* An unrelated seed for each pair. */
uint64_t random_mix(uint64_t seed, uint64_t salt);
uint64_t random_next(Random *random);
/* 0 to bound - 1; bound is not 0. */
uint32_t random_below(Random *random, uint32_t bound);
/* low to high, both included. */
uint32_t random_between(Random *random, uint32_t low, uint32_t high);
bool random_percent(Random *random, uint32_t percent);
/* An index, in proportion to its weight; some weight is not 0. */
uint32_t random_weighted(Random *random, const uint32_t *weights, size_t count);
void random_fill(Random *random, void *bytes, size_t size);

#define RANDOM_PICK(random, array) ((array)[random_below((random), COUNT_OF(array))])

#endif
