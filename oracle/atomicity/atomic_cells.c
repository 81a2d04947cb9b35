#include "oracle/atomicity/atomic_cells.h"

#include <stdlib.h>

/* More than any log holds. */
#define ANY_NUMBER (UINT64_C(1) << 32)

ByteSpan span_of_access(const LoggedAccess *entry) {
    uint64_t start = (uint64_t)entry->buffer << 32 | entry->offset;
    return (ByteSpan){start, start + entry->access.size};
}

static bool is_shared_atomic(const Access *access) {
    return access_is_atomic(access) && access->scope != SCOPE_THREAD;
}

Requirement requirement_of_access(const Access *access) {
    Requirement required = {.exists = true};
    if (access->ordering < ORDER_RELAXED || access->scope == SCOPE_THREAD)
        return required;
    required.scope = access->scope;
    if (ordering_acquires(access->ordering) && access->kind != ACCESS_STORE)
        required.guarantees |= GUARANTEE_ACQUIRE;
    if (ordering_releases(access->ordering) && access->kind != ACCESS_LOAD)
        required.guarantees |= GUARANTEE_RELEASE;
    if (access->ordering == ORDER_SEQ_CST)
        required.guarantees |= GUARANTEE_TOTAL_ORDER;
    return required;
}

void requirement_weaken(Requirement *required, Requirement other) {
    if (!required->exists) {
        *required = other;
    } else if (other.exists) {
        required->guarantees &= other.guarantees;
        required->scope = MIN_OF(required->scope, other.scope);
    }
}

static int compare_spans(const void *left, const void *right) {
    const ByteSpan *a = left, *b = right;
    if (a->start != b->start)
        return a->start < b->start ? -1 : 1;
    return (a->end > b->end) - (a->end < b->end);
}

static void sort_spans(SpanList *spans) {
    if (spans->count)
        qsort(spans->items, spans->count, sizeof *spans->items, compare_spans);
}

static void merge_spans(SpanList *spans) {
    sort_spans(spans);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < spans->count; i++) {
        if (kept && spans->items[i].start <= spans->items[kept - 1].end)
            spans->items[kept - 1].end = MAX_OF(spans->items[kept - 1].end, spans->items[i].end);
        else
            spans->items[kept++] = spans->items[i];
    }
    spans->count = kept;
}

static const ByteSpan *first_ending_after(const SpanList *spans, uint64_t position) {
    uint32_t low = 0, high = spans->count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (spans->items[middle].end <= position)
            low = middle + 1;
        else
            high = middle;
    }
    return low < spans->count ? &spans->items[low] : NULL;
}

bool spans_contain(const SpanList *spans, ByteSpan span) {
    const ByteSpan *found = first_ending_after(spans, span.start);
    return found && span_contains(*found, span);
}

bool spans_overlap(const SpanList *spans, ByteSpan span) {
    const ByteSpan *found = first_ending_after(spans, span.start);
    return found && found->start < span.end;
}

static uint32_t first_cell_in_reach(const AtomicCells *cells, uint64_t position) {
    uint32_t low = 0, high = cells->cells.count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (cells->cells.items[middle].span.start + cells->widest <= position)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

AtomicCell *atomic_cells_next(const AtomicCells *cells, ByteSpan span, const AtomicCell *previous) {
    uint32_t at = previous ? (uint32_t)(previous - cells->cells.items) + 1
                           : first_cell_in_reach(cells, span.start);
    for (; at < cells->cells.count && cells->cells.items[at].span.start < span.end; at++)
        if (cells->cells.items[at].span.end > span.start)
            return &cells->cells.items[at];
    return NULL;
}

static void note_use(CellAccessSummary *use, const Access *access, bool exact) {
    use->atomic |= is_shared_atomic(access);
    use->plain |= !is_shared_atomic(access);
    use->most += exact ? 1 : ANY_NUMBER; /* a copy may be made of accesses that overlap */
    requirement_weaken(&use->required, requirement_of_access(access));
}

/* An update that changes nothing may become a load, and an exchange a store. */
static void note_read_modify_write(AtomicCell *cell, const LoggedAccess *entry) {
    Requirement required = requirement_of_access(&entry->access);
    requirement_weaken(&cell->read_modify_writes, required);
    cell->modified |= entry->changed;
    if (!entry->changed) {
        cell->loads.most++;
        requirement_weaken(
            &cell->loads.required,
            (Requirement){true, required.guarantees & GUARANTEE_ACQUIRE, required.scope});
    }
    if (entry->access.kind == ACCESS_UPDATE) {
        cell->updated = true;
        requirement_weaken(
            &cell->stores.required,
            (Requirement){true, required.guarantees & GUARANTEE_RELEASE, required.scope});
    }
}

static void note_access(AtomicCell *cell, const LoggedAccess *entry) {
    const Access *access = &entry->access;
    ByteSpan span = span_of_access(entry);
    bool exact = compare_spans(&span, &cell->span) == 0;
    bool reads = access_reads(access), writes = access_writes(access);
    if (is_shared_atomic(access)) {
        cell->overlapped |= !exact;
        cell->ordered &= access->ordering >= ORDER_RELAXED;
    }
    if (reads && writes && is_shared_atomic(access)) {
        note_read_modify_write(cell, entry);
        return;
    }
    if (reads)
        note_use(&cell->loads, access, exact);
    if (writes)
        note_use(&cell->stores, access, exact);
    if (reads && writes)
        requirement_weaken(&cell->read_modify_writes, requirement_of_access(access));
}

static void find_cells(Arena *arena, AtomicCells *cells, const AccessLog *expected) {
    SpanList spans = {0};
    LIST_EACH(entry, expected) {
        if (entry->buffer != NO_BUFFER && is_shared_atomic(&entry->access)) {
            LIST_PUSH(arena, &spans, span_of_access(entry));
            cells->widest = MAX_OF(cells->widest, entry->access.size);
        }
    }
    sort_spans(&spans);
    for (uint32_t i = 0; i < spans.count; i++)
        if (!i || compare_spans(&spans.items[i - 1], &spans.items[i]) != 0)
            LIST_PUSH(arena, &cells->cells, (AtomicCell){.span = spans.items[i], .ordered = true});
}

AtomicCells atomic_cells_of(Arena *arena, const AccessLog *expected) {
    AtomicCells cells = {0};
    find_cells(arena, &cells, expected);
    if (!cells.cells.count)
        return cells;
    LIST_EACH(entry, expected) {
        if (entry->buffer == NO_BUFFER)
            continue;
        ByteSpan span = span_of_access(entry);
        for (AtomicCell *cell = NULL; (cell = atomic_cells_next(&cells, span, cell));)
            note_access(cell, entry);
        if (access_writes(&entry->access))
            LIST_PUSH(arena, &cells.written, span);
        if (access_reads(&entry->access) && !is_shared_atomic(&entry->access))
            LIST_PUSH(arena, &cells.plainly_read, span);
    }
    merge_spans(&cells.written);
    merge_spans(&cells.plainly_read);
    return cells;
}
