#include "campaign/store/ranges.h"

#include <assert.h>

#include "core/numeric/integer.h"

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

bool ranges_include(const RangeSet *set, const RangeSet *other) {
    Progression plain = {0, 1};
    return ranges_count_common(set, plain, other, plain) ==
           ranges_count_common(other, plain, other, plain);
}

/* The positions of `a` whose numbers `b` has too, by Euclid's algorithm; false if there are none.
 */
static bool find_common_positions(Progression a, Progression b, Progression *common) {
    Int128 divisor = a.step, rest = b.step, factor = 1, next_factor = 0;
    while (rest) {
        Int128 quotient = divisor / rest, remainder = divisor % rest;
        Int128 further = factor - quotient * next_factor;
        divisor = rest;
        rest = remainder;
        factor = next_factor;
        next_factor = further;
    }
    Int128 distance = (Int128)b.first - a.first, step = b.step / divisor;
    Int128 first = (distance / divisor * factor % step + step) % step;
    *common = (Progression){(uint64_t)first, (uint64_t)step};
    return distance % divisor == 0;
}

static Uint128 count_below(Progression numbers, Uint128 limit) {
    return limit > numbers.first ? (limit - numbers.first - 1) / numbers.step + 1 : 0;
}

uint64_t ranges_count_common(const RangeSet *a, Progression of_a, const RangeSet *b,
                             Progression of_b) {
    assert(of_a.first < of_a.step && of_b.first < of_b.step);
    Progression common;
    if ((of_a.step == of_b.step && of_a.first != of_b.first) ||
        !find_common_positions(of_a, of_b, &common))
        return 0;
    Uint128 count = 0;
    LIST_EACH(other, b) {
        Uint128 from = count_below(of_a, of_b.first + (Uint128)other->start * of_b.step);
        Uint128 to = count_below(of_a, of_b.first + (Uint128)(other->end - 1) * of_b.step + 1);
        LIST_EACH(own, a) {
            Uint128 start = MAX_OF(from, own->start), end = MIN_OF(to, own->end);
            count += start < end ? count_below(common, end) - count_below(common, start) : 0;
        }
    }
    return (uint64_t)count;
}
