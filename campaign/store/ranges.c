#include "campaign/store/ranges.h"

void ranges_add(Arena *arena, RangeSet *set, Range range) {
    if (range.start >= range.end)
        return;
    uint32_t at = 0;
    while (at < set->count && set->items[at].end < range.start)
        at++;
    while (at < set->count && set->items[at].start <= range.end) {
        range.start = MIN_OF(range.start, set->items[at].start);
        range.end = MAX_OF(range.end, set->items[at].end);
        LIST_REMOVE(set, at);
    }
    LIST_INSERT(arena, set, at, range);
}

void ranges_remove(Arena *arena, RangeSet *set, Range range) {
    for (uint32_t at = 0; at < set->count;) {
        Range old = set->items[at];
        if (old.end <= range.start || old.start >= range.end) {
            at++;
            continue;
        }
        LIST_REMOVE(set, at);
        ranges_add(arena, set, (Range){old.start, range.start});
        ranges_add(arena, set, (Range){range.end, old.end});
    }
}

Range ranges_first_gap(const RangeSet *set, uint64_t limit) {
    uint32_t next = set->count && set->items[0].start == 0;
    uint64_t start = next ? set->items[0].end : 0;
    uint64_t end = next < set->count ? set->items[next].start : limit;
    return (Range){MIN_OF(start, limit), MIN_OF(end, limit)};
}
