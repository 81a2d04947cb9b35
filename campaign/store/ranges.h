/* ranges.h: a set of positions, as sorted ranges that do not touch. A zeroed set is empty. */
#ifndef LANESMITH_CAMPAIGN_STORE_RANGES_H
#define LANESMITH_CAMPAIGN_STORE_RANGES_H
#include <stdbool.h>

#include "core/base/list.h"

typedef struct Range {
    uint64_t start, end; /* `end` is not included */
} Range;

typedef LIST(Range) RangeSet;

void ranges_add(Arena *arena, RangeSet *set, Range range);
void ranges_remove(Arena *arena, RangeSet *set, Range range);
/* The first run of positions below `limit` that the set lacks; it may be empty. */
Range ranges_first_gap(const RangeSet *set, uint64_t limit);

static inline uint64_t range_length(Range range) {
    return range.end - range.start;
}

#endif
