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
        fences->guarantees[scope] |= (uint8_t)requirement_of_access(access).guarantees;
}

static const char *requirement_name(Requirement required) {
    static const Ordering orderings[] = {
        [0] = ORDER_RELAXED,
        [GUARANTEE_ACQUIRE] = ORDER_ACQUIRE,
        [GUARANTEE_RELEASE] = ORDER_RELEASE,
        [GUARANTEE_ACQUIRE | GUARANTEE_RELEASE] = ORDER_ACQ_REL,
    };
    return ordering_name(required.guarantees & GUARANTEE_TOTAL_ORDER
                             ? ORDER_SEQ_CST
                             : orderings[required.guarantees]);
}

static const char *lost_fence(Arena *arena, const AccessLog *expected, const AccessLog *actual) {
    Fences fences = {0};
    LIST_EACH(entry, actual) {
        add_fence(&fences, &entry->access);
    }
    LIST_EACH(entry, expected) {
        Requirement required = requirement_of_access(&entry->access);
        if (entry->access.kind == ACCESS_FENCE &&
            (required.guarantees & ~(unsigned)fences.guarantees[observable(required.scope)]))
            return arena_printf(arena,
                                "thread %u: the %s fence at %s scope on line %u is lost: the PTX "
                                "runs none as strong",
                                entry->thread, requirement_name(required),
                                scope_name(required.scope), entry->access.where);
    }
    return NULL;
}

/* Outside buffers, cells have no names in common, so their updates are judged all together. */
static Requirement requirement_outside_buffers(const AccessLog *expected) {
    Requirement required = {0};
    LIST_EACH(entry, expected) {
        const Access *access = &entry->access;
        if (entry->buffer == NO_BUFFER && ((access_reads(access) && access_writes(access)) ||
                                           access->size >= WIDEST_ATOMIC_BYTES))
            requirement_weaken(&required, requirement_of_access(access));
    }
    required.scope = MIN_OF(required.scope, SCOPE_BLOCK); /* all that shared memory can need */
    return required;
}

static Requirement requirement_on(const AtomicCells *cells, const LoggedAccess *entry) {
    const Access *access = &entry->access;
    ByteSpan span = span_of_access(entry);
    Requirement required = {0};
    if (access->kind == ACCESS_LOAD && spans_overlap(&cells->plainly_read, span))
        return required;
    for (const AtomicCell *cell = NULL; (cell = atomic_cells_next(cells, span, cell));) {
        bool stands_for_any = access->size >= WIDEST_ATOMIC_BYTES;
        if (access->kind == ACCESS_LOAD || stands_for_any)
            requirement_weaken(&required, cell->loads.required);
        if (access->kind == ACCESS_STORE || stands_for_any)
            requirement_weaken(&required, cell->stores.required);
        if (access_reads(access) && access_writes(access))
            requirement_weaken(&required, cell->read_modify_writes);
    }
    return required;
}

/* "ordering", "scope" or NULL. */
static const char *what_is_lost(Requirement required, const Access *access, const Fences *before,
                                const Fences *after) {
    if (required.scope == SCOPE_THREAD)
        return NULL;
    if (access->ordering < ORDER_RELAXED)
        return "ordering";
    Scope scope = observable(required.scope);
    if (access->scope < scope)
        return "scope";
    unsigned given = requirement_of_access(access).guarantees |
                     (before->guarantees[scope] & ~(unsigned)GUARANTEE_ACQUIRE) |
                     (after->guarantees[scope] & ~(unsigned)GUARANTEE_RELEASE);
    return required.guarantees & ~given ? "ordering" : NULL;
}

static const char *describe(Arena *arena, const LoggedAccess *entry, Requirement required,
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
                        cell, entry->thread, lost, requirement_name(required),
                        scope_name(required.scope), access_name(access), access->where, found,
                        required.guarantees ? ", and no fence makes up for it" : "");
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
                                 const AccessLog *actual, const bool *feeds_cas) {
    const Fences *later = later_fences(arena, actual);
    Fences *earlier = ARENA_ARRAY(arena, Fences, thread_count(actual));
    Requirement outside = requirement_outside_buffers(expected);
    for (uint32_t i = 0; i < actual->count; i++) {
        const LoggedAccess *entry = &actual->items[i];
        const Access *access = &entry->access;
        add_fence(&earlier[entry->thread], access);
        /* A compare-and-swap that fails may have a weaker ordering. */
        if (feeds_cas[i] || (access->kind == ACCESS_COMPARE_SWAP && !entry->changed))
            continue;
        if (entry->buffer == NO_BUFFER && !(access_reads(access) && access_writes(access)))
            continue;
        Requirement required = entry->buffer == NO_BUFFER ? outside : requirement_on(cells, entry);
        const char *lost = what_is_lost(required, access, &earlier[entry->thread], &later[i]);
        if (lost)
            return describe(arena, entry, required, lost);
    }
    return lost_fence(arena, expected, actual);
}
