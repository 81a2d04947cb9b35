#include "oracle/atomicity/atomic_ordering.h"

/* An exchange or a compare-and-swap may stand for a load or a store this wide. */
enum { WIDEST_ATOMIC_BYTES = 16 };

/* The guarantees that some fences give, for each scope. */
typedef struct Fences {
    uint8_t guarantees[SCOPE_SYSTEM + 1];
} Fences;

/* A launch has one device and no clusters, so nothing in it can tell these scopes apart. */
static Scope observable(Scope scope) {
    return scope == SCOPE_CLUSTER ? SCOPE_BLOCK : MIN_OF(scope, SCOPE_DEVICE);
}

static void add_fence(Fences *fences, const Access *access) {
    if (access->kind != ACCESS_FENCE)
        return;
    for (unsigned scope = 0; scope <= access->scope; scope++)
        fences->guarantees[scope] |= (uint8_t)demand_of_access(access).guarantees;
}

static const char *demand_name(Demand demand) {
    static const Ordering orderings[] = {
        [0] = ORDER_RELAXED,
        [GUARANTEE_ACQUIRE] = ORDER_ACQUIRE,
        [GUARANTEE_RELEASE] = ORDER_RELEASE,
        [GUARANTEE_ACQUIRE | GUARANTEE_RELEASE] = ORDER_ACQ_REL,
    };
    return ordering_name(demand.guarantees & GUARANTEE_TOTAL_ORDER ? ORDER_SEQ_CST
                                                                   : orderings[demand.guarantees]);
}

static const char *lost_fence(Arena *arena, const AccessLog *expected, const AccessLog *actual) {
    Fences fences = {0};
    LIST_EACH(entry, actual) {
        add_fence(&fences, &entry->access);
    }
    LIST_EACH(entry, expected) {
        Demand demand = demand_of_access(&entry->access);
        if (entry->access.kind == ACCESS_FENCE &&
            (demand.guarantees & ~(unsigned)fences.guarantees[observable(demand.scope)]))
            return arena_printf(arena,
                                "thread %u: the %s fence at %s scope on line %u is lost: the PTX "
                                "runs none as strong",
                                entry->thread, demand_name(demand), scope_name(demand.scope),
                                entry->access.where);
    }
    return NULL;
}

/* Outside buffers, cells have no names in common, so their updates are judged all together. */
static Demand demand_outside_buffers(const AccessLog *expected) {
    Demand demand = {0};
    LIST_EACH(entry, expected) {
        const Access *access = &entry->access;
        if (entry->buffer == NO_BUFFER && ((access_reads(access) && access_writes(access)) ||
                                           access->size >= WIDEST_ATOMIC_BYTES))
            demand_weaken(&demand, demand_of_access(access));
    }
    demand.scope = MIN_OF(demand.scope, SCOPE_BLOCK); /* all that shared memory can need */
    return demand;
}

static Demand demand_on(const AtomicCells *cells, const LoggedAccess *entry) {
    const Access *access = &entry->access;
    ByteSpan span = span_of_access(entry);
    Demand demand = {0};
    if (access->kind == ACCESS_LOAD && spans_overlap(&cells->plainly_read, span))
        return demand;
    for (const Cell *cell = NULL; (cell = atomic_cells_next(cells, span, cell));) {
        bool stands_for_any = access->size >= WIDEST_ATOMIC_BYTES;
        if (access->kind == ACCESS_LOAD || stands_for_any)
            demand_weaken(&demand, cell->loads.demand);
        if (access->kind == ACCESS_STORE || stands_for_any)
            demand_weaken(&demand, cell->stores.demand);
        if (access_reads(access) && access_writes(access))
            demand_weaken(&demand, cell->read_modify_writes);
    }
    return demand;
}

/* "ordering", "scope" or NULL. */
static const char *what_is_lost(Demand demand, const Access *access, const Fences *before,
                                const Fences *after) {
    if (demand.scope == SCOPE_THREAD)
        return NULL;
    if (access->ordering < ORDER_RELAXED)
        return "ordering";
    Scope scope = observable(demand.scope);
    if (access->scope < scope)
        return "scope";
    unsigned given = demand_of_access(access).guarantees |
                     (before->guarantees[scope] & ~(unsigned)GUARANTEE_ACQUIRE) |
                     (after->guarantees[scope] & ~(unsigned)GUARANTEE_RELEASE);
    return demand.guarantees & ~given ? "ordering" : NULL;
}

static const char *describe(Arena *arena, const LoggedAccess *entry, Demand demand,
                            const char *lost) {
    const Access *access = &entry->access;
    const char *cell = entry->buffer == NO_BUFFER ? "a variable"
                                                  : arena_printf(arena, "offset %u of argument %u",
                                                                 entry->offset, entry->buffer);
    const char *found = access_is_atomic(access)
                            ? arena_printf(arena, "%s at %s scope", ordering_name(access->ordering),
                                           scope_name(access->scope))
                            : "plain";
    return arena_printf(arena,
                        "%s, thread %u: %s lost: the source asks for %s at %s scope, but the %s on "
                        "PTX line %u is %s%s",
                        cell, entry->thread, lost, demand_name(demand), scope_name(demand.scope),
                        access_name(access), access->where, found,
                        demand.guarantees ? ", and no fence makes up for it" : "");
}

static uint32_t thread_count(const AccessLog *log) {
    uint32_t count = 0;
    LIST_EACH(entry, log) {
        count = MAX_OF(count, entry->thread + 1);
    }
    return count;
}

/* For each entry, the fences that its thread runs later. */
static const Fences *later_fences(Arena *arena, const AccessLog *log) {
    Fences *later = ARENA_ARRAY(arena, Fences, log->count);
    Fences *by_thread = ARENA_ARRAY(arena, Fences, thread_count(log));
    for (uint32_t i = log->count; i--;) {
        later[i] = by_thread[log->items[i].thread];
        add_fence(&by_thread[log->items[i].thread], &log->items[i].access);
    }
    return later;
}

const char *atomic_ordering_loss(Arena *arena, const AtomicCells *cells, const AccessLog *expected,
                                 const AccessLog *actual, const bool *seeds) {
    const Fences *later = later_fences(arena, actual);
    Fences *earlier = ARENA_ARRAY(arena, Fences, thread_count(actual));
    Demand outside = demand_outside_buffers(expected);
    for (uint32_t i = 0; i < actual->count; i++) {
        const LoggedAccess *entry = &actual->items[i];
        const Access *access = &entry->access;
        add_fence(&earlier[entry->thread], access);
        /* A compare-and-swap that fails may have a weaker ordering. */
        if (seeds[i] || (access->kind == ACCESS_COMPARE_SWAP && !entry->changed))
            continue;
        if (entry->buffer == NO_BUFFER && !(access_reads(access) && access_writes(access)))
            continue;
        Demand demand = entry->buffer == NO_BUFFER ? outside : demand_on(cells, entry);
        const char *lost = what_is_lost(demand, access, &earlier[entry->thread], &later[i]);
        if (lost)
            return describe(arena, entry, demand, lost);
    }
    return lost_fence(arena, expected, actual);
}
