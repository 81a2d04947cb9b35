/* atomic_cells.h: what a reference's log says about each cell that it accesses atomically.
 * Facts are summed over threads, since which thread does what may depend on the schedule.
 * An access whose scope is a single thread counts as plain. */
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

/* What every one of some accesses asks for. Zeroed, it stands for no access. */
typedef struct Demand {
    bool exists;
    unsigned guarantees; /* a set of Guarantee */
    Scope scope;         /* SCOPE_THREAD if one of them needs no coherence */
} Demand;

/* The source's accesses that may be compiled to a load, or those that may be compiled to a store.
 */
typedef struct CellUse {
    bool atomic, plain; /* it has such loads, or stores */
    uint64_t most;      /* how many they can come to; an exchange that became a store is extra */
    Demand demand;
} CellUse;

typedef struct Cell {
    ByteSpan span;
    bool overlapped; /* by another cell */
    bool ordered;    /* every atomic access to it is at least relaxed */
    bool updated;
    bool modified; /* by an update or a compare-and-swap */
    CellUse loads, stores;
    Demand read_modify_writes;
} Cell;

typedef LIST(ByteSpan) SpanList;

typedef struct AtomicCells {
    LIST(Cell) cells; /* by position */
    uint32_t widest;
    SpanList written, plainly_read; /* sorted and merged */
} AtomicCells;

AtomicCells atomic_cells_of(Arena *arena, const AccessLog *expected);
/* The cell after `previous`, or the first for NULL, that overlaps `span`; else NULL. */
Cell *atomic_cells_next(const AtomicCells *cells, ByteSpan span, const Cell *previous);

ByteSpan span_of_access(const LoggedAccess *entry);
static inline bool span_contains(ByteSpan outer, ByteSpan inner) {
    return outer.start <= inner.start && inner.end <= outer.end;
}
bool spans_contain(const SpanList *spans, ByteSpan span);
bool spans_overlap(const SpanList *spans, ByteSpan span);

Demand demand_of_access(const Access *access);
/* Lowers `demand` to what both ask for. */
void demand_weaken(Demand *demand, Demand other);

#endif
