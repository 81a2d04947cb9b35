/* Only an access that the compiled code makes can raise an alarm, and only if
 * nothing in the source explains it. A missing access never does. */
#include "oracle/atomicity/atomicity.h"

#include <stdlib.h>

#include "oracle/atomicity/atomic_ordering.h"

/* GPUs update smaller cells through the aligned word around them. */
enum { GPU_WORD_BYTES = 4 };

/* An access of the compiled code's, with one of the cells that it overlaps. */
typedef struct Touch {
    const Cell *cell;
    const LoggedAccess *entry;
    bool seeds; /* a load that leads up to a compare-and-swap, which will check its value */
} Touch;

typedef struct Comparison {
    Arena *arena;
    AtomicityModel model;
    AtomicCells cells;
    LIST(Touch) touches; /* by cell, then thread, then program order */
} Comparison;

static int compare_touches(const void *left, const void *right) {
    const Touch *a = left, *b = right;
    if (a->cell != b->cell)
        return a->cell < b->cell ? -1 : 1;
    if (a->entry->thread != b->entry->thread)
        return a->entry->thread < b->entry->thread ? -1 : 1;
    return (a->entry > b->entry) - (a->entry < b->entry);
}

static AccessKind kind_of(const Touch *touch) {
    return touch->entry->access.kind;
}

/* The same thread's previous access to the same cell, or NULL. */
static const Touch *previous_touch(const Comparison *comparison, const Touch *touch) {
    if (touch == comparison->touches.items)
        return NULL;
    const Touch *previous = touch - 1;
    return previous->cell == touch->cell && previous->entry->thread == touch->entry->thread
               ? previous
               : NULL;
}

static void find_touches(Comparison *comparison, const AccessLog *actual) {
    LIST_EACH(entry, actual) {
        if (entry->buffer == NO_BUFFER)
            continue;
        ByteSpan span = span_of_access(entry);
        for (const Cell *cell = NULL; (cell = atomic_cells_next(&comparison->cells, span, cell));)
            LIST_PUSH(comparison->arena, &comparison->touches, (Touch){cell, entry, false});
    }
    Touch *touches = comparison->touches.items;
    if (!touches)
        return;
    qsort(touches, comparison->touches.count, sizeof *touches, compare_touches);
    for (Touch *touch = touches + comparison->touches.count - 1; touch > touches; touch--)
        touch[-1].seeds = previous_touch(comparison, touch) && kind_of(touch - 1) == ACCESS_LOAD &&
                          (touch->seeds || kind_of(touch) == ACCESS_COMPARE_SWAP);
}

static const char *describe_access(const Comparison *comparison, const LoggedAccess *entry) {
    Arena *arena = comparison->arena;
    const char *where = comparison->model == ATOMICITY_PTX
                            ? arena_printf(arena, "PTX line %u", entry->access.where)
                            : arena_printf(arena, "instruction 0x%x", entry->access.where);
    return arena_printf(arena, "the %s of %s at offset %u (%s)", access_name(&entry->access),
                        byte_count_text(arena, entry->access.size), entry->offset, where);
}

/* `first` may be NULL. */
static const char *report(const Comparison *comparison, const char *fault, const Touch *first,
                          const Touch *touch) {
    Arena *arena = comparison->arena;
    ByteSpan cell = touch->cell->span;
    const char *seen = describe_access(comparison, touch->entry);
    if (first)
        seen = arena_printf(arena, "%s, then %s", describe_access(comparison, first->entry), seen);
    return arena_printf(arena,
                        "offset %u of argument %u, thread %u: an atomic access of %s is %s: %s",
                        (uint32_t)cell.start, touch->entry->buffer, touch->entry->thread,
                        byte_count_text(arena, cell.end - cell.start), fault, seen);
}

static bool covers_cell(const Touch *touch) {
    return span_contains(span_of_access(touch->entry), touch->cell->span);
}

static bool is_within_cell(const Touch *touch) {
    return span_contains(touch->cell->span, span_of_access(touch->entry));
}

static bool is_part_of_cell(const Touch *touch) {
    return is_within_cell(touch) && !covers_cell(touch);
}

/* GPUs keep each element of a vector access atomic, and any target may merge unordered ones. */
static bool may_merge(const Comparison *comparison, const Cell *cell) {
    return comparison->model != ATOMICITY_X86 || !cell->ordered;
}

static const char *check_load(const Comparison *comparison, const Touch *touch) {
    const Cell *cell = touch->cell;
    if (touch->seeds || cell->loads.plain || !cell->loads.atomic)
        return NULL;
    /* One part alone cannot be torn. */
    const Touch *previous = previous_touch(comparison, touch);
    if (is_part_of_cell(touch) && previous && kind_of(previous) == ACCESS_LOAD &&
        is_part_of_cell(previous) && previous->entry->offset != touch->entry->offset)
        return report(comparison, "split", previous, touch);
    if (!is_within_cell(touch) && !may_merge(comparison, cell) &&
        !spans_overlap(&comparison->cells.plainly_read, span_of_access(touch->entry)))
        return report(comparison, "widened", NULL, touch);
    return NULL;
}

static const char *check_store(const Comparison *comparison, const Touch *touch) {
    const Cell *cell = touch->cell;
    if (cell->stores.plain || !(cell->stores.atomic || cell->read_modify_writes.exists))
        return NULL;
    if (!covers_cell(touch))
        return report(comparison, "split", NULL, touch);
    if (!is_within_cell(touch) &&
        !(may_merge(comparison, cell) &&
          spans_contain(&comparison->cells.written, span_of_access(touch->entry))))
        return report(comparison, "widened", NULL, touch);
    return NULL;
}

static const char *check_read_modify_write(const Comparison *comparison, const Touch *touch) {
    const LoggedAccess *entry = touch->entry;
    bool on_gpu = comparison->model != ATOMICITY_X86;
    if (touch->cell->stores.plain && touch->cell->loads.plain)
        return NULL; /* it may be one of single-thread scope */
    /* A packed update is atomic only for each element. */
    if (!covers_cell(touch))
        return on_gpu && touch->cell->updated ? NULL : report(comparison, "split", NULL, touch);
    if (is_within_cell(touch) || spans_contain(&comparison->cells.written, span_of_access(entry)) ||
        (on_gpu && entry->access.size == GPU_WORD_BYTES && entry->offset % GPU_WORD_BYTES == 0))
        return NULL;
    return report(comparison, "widened", NULL, touch);
}

static const char *check_width(const Comparison *comparison, const Touch *touch) {
    if (kind_of(touch) == ACCESS_LOAD)
        return check_load(comparison, touch);
    if (kind_of(touch) == ACCESS_STORE)
        return check_store(comparison, touch);
    return check_read_modify_write(comparison, touch);
}

/* Among threads that contend, how often each access is made depends on the schedule. */
static bool exceeds(const Comparison *comparison, uint64_t count, const CellUse *use) {
    return count > use->most && (comparison->model == ATOMICITY_X86 || !use->most);
}

/* An unlocked update shows as a load and a store that the source has no use for.
 * A store alone may be an exchange whose result is not needed. */
static const char *check_lock(const Comparison *comparison, const Touch *first, const Touch *end) {
    const Cell *cell = first->cell;
    uint64_t loads = 0, stores = 0;
    const Touch *store = NULL, *load = NULL;
    for (const Touch *touch = first; touch < end; touch++) {
        if (!covers_cell(touch))
            continue;
        loads += kind_of(touch) == ACCESS_LOAD && !touch->seeds;
        if (kind_of(touch) != ACCESS_STORE)
            continue;
        stores++;
        const Touch *previous = previous_touch(comparison, touch);
        if (load)
            continue;
        store = touch;
        load = previous && kind_of(previous) == ACCESS_LOAD ? previous : NULL;
    }
    if (!store || !cell->modified || !exceeds(comparison, stores, &cell->stores))
        return NULL;
    if (cell->updated && !(load && exceeds(comparison, loads, &cell->loads)))
        return NULL;
    return report(comparison, "unlocked", load, store);
}

static const char *check_cells(const Comparison *comparison) {
    const Touch *first = comparison->touches.items;
    LIST_EACH(touch, &comparison->touches) {
        /* With accesses of several sizes, there is no telling which one was compiled to this. */
        if (touch->cell->overlapped)
            continue;
        if (first->cell != touch->cell)
            first = touch;
        const char *violation = check_width(comparison, touch);
        bool is_last = touch + 1 == touch_end || touch[1].cell != touch->cell;
        if (!violation && is_last)
            violation = check_lock(comparison, first, touch + 1);
        if (violation)
            return violation;
    }
    return NULL;
}

const char *atomicity_violation(Arena *arena, const AccessLog *expected, const AccessLog *actual,
                                AtomicityModel model) {
    if (!expected->count || !actual->count)
        return NULL;
    Comparison comparison = {arena, model, atomic_cells_of(arena, expected)};
    find_touches(&comparison, actual);
    const char *violation = check_cells(&comparison);
    if (violation || model != ATOMICITY_PTX)
        return violation;
    bool *seeds = ARENA_ARRAY(arena, bool, actual->count);
    LIST_EACH(touch, &comparison.touches) {
        seeds[touch->entry - actual->items] |= touch->seeds;
    }
    return atomic_ordering_loss(arena, &comparison.cells, expected, actual, seeds);
}
