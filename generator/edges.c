/* The numbers at which arithmetic changes its behaviour. */
#include "generator/context.h"

uint32_t edge_position(Generator *gen, uint32_t width) {
    switch (random_below(gen->random, 8)) {
    case 0: return width - random_below(gen->random, MIN_OF(width, 1) + 1);
    case 1: return random_below(gen->random, MIN_OF(width, 2) + 1);
    case 2: return (width + 1) / 2;
    case 3: return 8 * random_below(gen->random, width / 8 + 1);
    case 4: return width < 8 ? width : 8 * random_below(gen->random, width / 8) + 7;
    default: return random_below(gen->random, width + 1);
    }
}

/* Bytes or halves that are each at an edge of their own. */
static uint64_t packed_edges(Generator *gen) {
    unsigned width = chance(gen, 50) ? 8 : 16;
    uint64_t top = UINT64_C(1) << (width - 1), value = 0;
    for (unsigned at = 0; at < 64; at += width) {
        const uint64_t parts[] = {0, 0, 1, top - 1, top, UINT64_MAX, random_next(gen->random)};
        value |= (RANDOM_PICK(gen->random, parts) & low_mask(width)) << at;
    }
    return value;
}

static uint64_t fresh_integer(Generator *gen, uint32_t bits) {
    uint64_t power = UINT64_C(1) << edge_position(gen, bits - 1);
    uint64_t top = UINT64_C(1) << (bits - 1);
    uint64_t nudge = (uint64_t)random_below(gen->random, 3) - 1;
    switch (random_below(gen->random, 12)) {
    case 0:
    case 1: return nudge;
    case 2: return top + nudge;
    case 3: return power;
    case 4: return power + nudge;
    case 5: return nudge - power;
    case 6: return low_mask(edge_position(gen, bits));
    case 7: return low_mask(edge_position(gen, bits)) * power;
    case 8: return random_below(gen->random, bits + 3);
    case 9: return -(uint64_t)random_below(gen->random, bits + 3);
    case 10: return packed_edges(gen);
    default: return random_next(gen->random);
    }
}

/* Rewrites often need two constants to be related, and comparisons an input to match one. */
uint64_t edge_integer(Generator *gen, uint32_t bits) {
    uint64_t value;
    if (chance(gen, gen_policy.values.related_constant)) {
        uint64_t recent = RANDOM_PICK(gen->random, gen->recent_constants);
        const uint64_t relatives[] = {recent,  recent,     recent,    ~recent,
                                      -recent, recent + 1, recent - 1};
        value = RANDOM_PICK(gen->random, relatives);
    } else {
        value = fresh_integer(gen, MIN_OF(bits, 64));
        RANDOM_PICK(gen->random, gen->recent_constants) = value;
    }
    return value & low_mask(bits);
}
