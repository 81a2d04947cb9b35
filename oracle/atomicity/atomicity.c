/* Only an access that the compiled code makes can raise an alarm, and only if
 * nothing in the source explains it. A missing access never does. */
#include "oracle/atomicity/atomicity.h"

#include <stdlib.h>

#include "oracle/atomicity/atomic_ordering.h"

/* GPUs update smaller cells through the aligned word around them. */
enum { GPU_WORD_BYTES = 4 };

/* An access of the compiled code's, with one of the cells that it overlaps. */
typedef struct CellAccess {
    const AtomicCell *cell;
    const LoggedAccess *entry;
    bool feeds_cas; /* a load that leads up to a compare-and-swap, which will check its value */
} CellAccess;

typedef struct Checker {
    Arena *arena;
    AtomicityModel model;
    AtomicCells cells;
    LIST(CellAccess) accesses; /* by cell, then thread, then program order */
} Checker;

static int compare_accesses(const void *left, const void *right) {
    const CellAccess *a = left, *b = right;
    if (a->cell != b->cell)
        return a->cell < b->cell ? -1 : 1;
    if (a->entry->thread != b->entry->thread)
        return a->entry->thread < b->entry->thread ? -1 : 1;
    return (a->entry > b->entry) - (a->entry < b->entry);
}

static AccessKind kind_of(const CellAccess *cell_access) {
    return cell_access->entry->access.kind;
}

/* The same thread's previous access to the same cell, or NULL. */
static const CellAccess *previous_access(const Checker *checker, const CellAccess *cell_access) {
    if (cell_access == checker->accesses.items)
        return NULL;
    const CellAccess *previous = cell_access - 1;
    return previous->cell == cell_access->cell &&
                   previous->entry->thread == cell_access->entry->thread
               ? previous
               : NULL;
}

static void find_cell_accesses(Checker *checker, const AccessLog *actual) {
    LIST_EACH(entry, actual) {
        if (entry->buffer == NO_BUFFER)
            continue;
        ByteSpan span = span_of_access(entry);
        for (const AtomicCell *cell = NULL;
             (cell = atomic_cells_next(&checker->cells, span, cell));)
            LIST_PUSH(checker->arena, &checker->accesses, (CellAccess){cell, entry, false});
    }
    CellAccess *accesses = checker->accesses.items;
    if (!accesses)
        return;
    qsort(accesses, checker->accesses.count, sizeof *accesses, compare_accesses);
    for (CellAccess *cell_access = accesses + checker->accesses.count - 1; cell_access > accesses;
         cell_access--)
        cell_access[-1].feeds_cas =
            previous_access(checker, cell_access) && kind_of(cell_access - 1) == ACCESS_LOAD &&
            (cell_access->feeds_cas || kind_of(cell_access) == ACCESS_COMPARE_SWAP);
}

static const char *describe_access(const Checker *checker, const LoggedAccess *entry) {
    Arena *arena = checker->arena;
    const char *where = checker->model == ATOMICITY_PTX
                            ? arena_printf(arena, "PTX line %u", entry->access.where)
                            : arena_printf(arena, "instruction 0x%x", entry->access.where);
    return arena_printf(arena, "the %s of %s at offset %u (%s)", access_name(&entry->access),
                        byte_count_text(arena, entry->access.size), entry->offset, where);
}

/* `first` may be NULL. */
static const char *report(const Checker *checker, const char *defect, const CellAccess *first,
                          const CellAccess *cell_access) {
    Arena *arena = checker->arena;
    ByteSpan cell = cell_access->cell->span;
    const char *seen = describe_access(checker, cell_access->entry);
    if (first)
        seen = arena_printf(arena, "%s, then %s", describe_access(checker, first->entry), seen);
    return arena_printf(
        arena, "offset %u of argument %u, thread %u: an atomic access of %s is %s: %s",
        (uint32_t)cell.start, cell_access->entry->buffer, cell_access->entry->thread,
        byte_count_text(arena, cell.end - cell.start), defect, seen);
}

static bool covers_cell(const CellAccess *cell_access) {
    return span_contains(span_of_access(cell_access->entry), cell_access->cell->span);
}

static bool is_within_cell(const CellAccess *cell_access) {
    return span_contains(cell_access->cell->span, span_of_access(cell_access->entry));
}

static bool is_part_of_cell(const CellAccess *cell_access) {
    return is_within_cell(cell_access) && !covers_cell(cell_access);
}

/* GPUs keep each element of a vector access atomic, and any target may merge unordered ones. */
static bool may_merge(const Checker *checker, const AtomicCell *cell) {
    return checker->model != ATOMICITY_X86 || !cell->ordered;
}

static const char *check_load(const Checker *checker, const CellAccess *cell_access) {
    const AtomicCell *cell = cell_access->cell;
    if (cell_access->feeds_cas || cell->loads.plain || !cell->loads.atomic)
        return NULL;
    /* One part alone cannot be torn. */
    const CellAccess *previous = previous_access(checker, cell_access);
    if (is_part_of_cell(cell_access) && previous && kind_of(previous) == ACCESS_LOAD &&
        is_part_of_cell(previous) && previous->entry->offset != cell_access->entry->offset)
        return report(checker, "split", previous, cell_access);
    if (!is_within_cell(cell_access) && !may_merge(checker, cell) &&
        !spans_overlap(&checker->cells.plainly_read, span_of_access(cell_access->entry)))
        return report(checker, "widened", NULL, cell_access);
    return NULL;
}

static const char *check_store(const Checker *checker, const CellAccess *cell_access) {
    const AtomicCell *cell = cell_access->cell;
    if (cell->stores.plain || !(cell->stores.atomic || cell->read_modify_writes.exists))
        return NULL;
    if (!covers_cell(cell_access))
        return report(checker, "split", NULL, cell_access);
    if (!is_within_cell(cell_access) &&
        !(may_merge(checker, cell) &&
          spans_contain(&checker->cells.written, span_of_access(cell_access->entry))))
        return report(checker, "widened", NULL, cell_access);
    return NULL;
}

static const char *check_read_modify_write(const Checker *checker, const CellAccess *cell_access) {
    const LoggedAccess *entry = cell_access->entry;
    bool on_gpu = checker->model != ATOMICITY_X86;
    if (cell_access->cell->stores.plain && cell_access->cell->loads.plain)
        return NULL; /* it may be one of single-thread scope */
    /* A packed update is atomic only for each element. */
    if (!covers_cell(cell_access))
        return on_gpu && cell_access->cell->updated ? NULL
                                                    : report(checker, "split", NULL, cell_access);
    if (is_within_cell(cell_access) ||
        spans_contain(&checker->cells.written, span_of_access(entry)) ||
        (on_gpu && entry->access.size == GPU_WORD_BYTES && entry->offset % GPU_WORD_BYTES == 0))
        return NULL;
    return report(checker, "widened", NULL, cell_access);
}

static const char *check_width(const Checker *checker, const CellAccess *cell_access) {
    if (kind_of(cell_access) == ACCESS_LOAD)
        return check_load(checker, cell_access);
    if (kind_of(cell_access) == ACCESS_STORE)
        return check_store(checker, cell_access);
    return check_read_modify_write(checker, cell_access);
}

/* Among threads that contend, how often each access is made depends on the schedule. */
static bool exceeds(const Checker *checker, uint64_t count, const CellAccessSummary *use) {
    return count > use->most && (checker->model == ATOMICITY_X86 || !use->most);
}

/* An unlocked update shows as a load and a store that the source has no use for.
 * A store alone may be an exchange whose result is not needed. */
static const char *check_lock(const Checker *checker, const CellAccess *first,
                              const CellAccess *end) {
    const AtomicCell *cell = first->cell;
    uint64_t loads = 0, stores = 0;
    const CellAccess *store = NULL, *load = NULL;
    for (const CellAccess *cell_access = first; cell_access < end; cell_access++) {
        if (!covers_cell(cell_access))
            continue;
        loads += kind_of(cell_access) == ACCESS_LOAD && !cell_access->feeds_cas;
        if (kind_of(cell_access) != ACCESS_STORE)
            continue;
        stores++;
        const CellAccess *previous = previous_access(checker, cell_access);
        if (load)
            continue;
        store = cell_access;
        load = previous && kind_of(previous) == ACCESS_LOAD ? previous : NULL;
    }
    if (!store || !cell->modified || !exceeds(checker, stores, &cell->stores))
        return NULL;
    if (cell->updated && !(load && exceeds(checker, loads, &cell->loads)))
        return NULL;
    return report(checker, "unlocked", load, store);
}

static const char *check_cells(const Checker *checker) {
    const CellAccess *first = checker->accesses.items;
    LIST_EACH(cell_access, &checker->accesses) {
        /* With accesses of several sizes, there is no telling which one was compiled to this. */
        if (cell_access->cell->overlapped)
            continue;
        if (first->cell != cell_access->cell)
            first = cell_access;
        const char *violation = check_width(checker, cell_access);
        bool is_last =
            cell_access + 1 == cell_access_end || cell_access[1].cell != cell_access->cell;
        if (!violation && is_last)
            violation = check_lock(checker, first, cell_access + 1);
        if (violation)
            return violation;
    }
    return NULL;
}

const char *atomicity_violation(Arena *arena, const AccessLog *expected, const AccessLog *actual,
                                AtomicityModel model) {
    if (!expected->count || !actual->count)
        return NULL;
    Checker checker = {arena, model, atomic_cells_of(arena, expected)};
    find_cell_accesses(&checker, actual);
    const char *violation = check_cells(&checker);
    if (violation || model != ATOMICITY_PTX)
        return violation;
    bool *feeds_cas = ARENA_ARRAY(arena, bool, actual->count);
    LIST_EACH(cell_access, &checker.accesses) {
        feeds_cas[cell_access->entry - actual->items] |= cell_access->feeds_cas;
    }
    return atomic_ordering_loss(arena, &checker.cells, expected, actual, feeds_cas);
}
