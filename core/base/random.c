#include "core/base/random.h"

#include <assert.h>

Random random_seeded(uint64_t seed) {
    return (Random){seed};
}

uint64_t random_next(Random *random) {
    uint64_t bits = random->state += UINT64_C(0x9e3779b97f4a7c15);
    bits = (bits ^ bits >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94d049bb133111eb);
    return bits ^ bits >> 31;
}

uint64_t random_mix(uint64_t seed, uint64_t salt) {
    Random random = random_seeded(seed);
    random = random_seeded(random_next(&random) ^ salt);
    return random_next(&random);
}

uint32_t random_below(Random *random, uint32_t bound) {
    assert(bound > 0);
    return (uint32_t)((random_next(random) >> 32) * bound >> 32);
}

uint32_t random_between(Random *random, uint32_t low, uint32_t high) {
    assert(low <= high);
    return low + random_below(random, high - low + 1);
}

bool random_percent(Random *random, uint32_t percent) {
    return random_below(random, 100) < percent;
}

uint32_t random_weighted(Random *random, const uint32_t *weights, size_t count) {
    uint32_t total = 0;
    for (size_t i = 0; i < count; i++)
        total += weights[i];
    uint32_t left = random_below(random, total), index = 0;
    while (index + 1 < count && left >= weights[index])
        left -= weights[index++];
    return index;
}

void random_fill(Random *random, void *bytes, size_t size) {
    uint64_t bits = 0;
    for (size_t i = 0; i < size; i++, bits >>= 8) {
        if (i % 8 == 0)
            bits = random_next(random);
        ((uint8_t *)bytes)[i] = (uint8_t)bits;
    }
}
