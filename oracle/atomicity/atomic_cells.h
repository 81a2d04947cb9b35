/* atomic_cells.h: a cell is a range of a buffer's bytes that the source accesses atomically. This
 * summarises, from the reference's log, how each cell is used. Counts are summed over threads,
 * since which thread does what may depend on the schedule. An access whose scope is a single thread
 * counts as plain. */
#ifndef LANESMITH_ORACLE_ATOMICITY_ATOMIC_CELLS_H
#define LANESMITH_ORACLE_ATOMICITY_ATOMIC_CELLS_H
#include "core/exec/access.h"

/* Bytes of buffers: the argument's index lies above the 32 bits of the offset. */
typedef struct ByteSpan {
    uint64_t start, end;
} ByteSpan;

typedef enum Guarantee {
    GUARANTEE_ACQUIRE = 1 << 0,
    GUARANTEE_RELEASE = 1 << 1,
    GUARANTEE_TOTAL_ORDER = 1 << 2,
} Guarantee;

/* The ordering and scope that all accesses of a set ask for. Zeroed, the set is empty. */
typedef struct Requirement {
    bool exists;
    unsigned guarantees; /* a set of Guarantee */
    Scope scope;         /* SCOPE_THREAD if one of them needs no coherence */
} Requirement;

/* The source's accesses to a cell that may compile to a load; or those that may be a store. */
typedef struct CellAccessSummary {
    bool atomic, plain; /* it has such loads, or stores */
    uint64_t most;      /* how many they can come to; an exchange that became a store is extra */
    Requirement required;
} CellAccessSummary;

typedef struct AtomicCell {
    ByteSpan span;
    bool overlapped; /* by another cell */
    bool ordered;    /* every atomic access to it is at least relaxed */
    bool updated;
    bool modified; /* by an update or a compare-and-swap */
    CellAccessSummary loads, stores;
    Requirement read_modify_writes;
} AtomicCell;

typedef LIST(ByteSpan) SpanList;

typedef struct AtomicCells {
    LIST(AtomicCell) cells; /* by position */
    uint32_t widest;
    SpanList written, plainly_read; /* sorted and merged */
} AtomicCells;

AtomicCells atomic_cells_of(Arena *arena, const AccessLog *expected);
/* The cell after `previous`, or the first for NULL, that overlaps `span`; else NULL. */
AtomicCell *atomic_cells_next(const AtomicCells *cells, ByteSpan span, const AtomicCell *previous);

ByteSpan span_of_access(const LoggedAccess *entry);
static inline bool span_contains(ByteSpan outer, ByteSpan inner) {
    return outer.start <= inner.start && inner.end <= outer.end;
}
bool spans_contain(const SpanList *spans, ByteSpan span);
bool spans_overlap(const SpanList *spans, ByteSpan span);

Requirement requirement_of_access(const Access *access);
/* Lowers `required` to what both ask for. */
void requirement_weaken(Requirement *required, Requirement other);

#endif
