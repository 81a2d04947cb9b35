#include "core/exec/race.h"

#include <string.h>

enum { GRANULE_BYTES = 8, SMALLEST_CROWD_TO_THIN = 64 };

typedef struct Visit {
    uint32_t thread, time, line;
} Visit;

/* All that decides whether two accesses to a granule conflict, but for their threads. */
typedef struct Manner {
    uint8_t bytes; /* a bit for each */
    bool writes;
    bool promises_read_only;
    uint8_t scope;
    uint8_t atomic_size, atomic_start; /* 0 if plain; the start is the offset's low byte */
} Manner;

/* The earlier visits of a group that several threads have joined, oldest first. */
struct Crowd {
    LIST(Visit) visits;
    VectorClock *all_before; /* a clock found to have all the visits, or NULL */
    Crowd *next_spare;
};

/* The accesses of one manner to a granule, since the last plain store to their bytes. */
struct AccessGroup {
    AccessGroup *next;
    Crowd *crowd;
    Visit latest;
    Manner manner;
};

struct AtomicCell {
    AtomicCell *next;
    uint8_t bytes; /* within its first granule */
    Channel channel;
};

/* An access that is being checked. */
typedef struct Newcomer {
    Visit visit;
    Manner manner;
    VectorClock *before;
    bool may_be_repeated, repeats;
} Newcomer;

static size_t granules_in(size_t bytes) {
    return (bytes + GRANULE_BYTES - 1) / GRANULE_BYTES;
}

/* Which bytes of the granule that holds `offset` lie in [offset, end). */
static uint8_t bytes_in_granule(size_t offset, size_t end) {
    return (uint8_t)(low_mask((unsigned)MIN_OF(end - offset, GRANULE_BYTES))
                     << offset % GRANULE_BYTES);
}

static bool in_running_block(const RaceChecker *checker, uint32_t thread) {
    return thread - checker->causality->first_thread < checker->causality->block_threads;
}

/* `other` has started, and `thread` is running. */
static bool scope_covers(const RaceChecker *checker, Scope scope, uint32_t thread, uint32_t other) {
    uint32_t first = checker->causality->first_thread;
    if (scope >= SCOPE_DEVICE)
        return true;
    if (scope == SCOPE_THREAD || !in_running_block(checker, other))
        return thread == other;
    return scope != SCOPE_WARP ||
           (thread - first) / checker->warp_size == (other - first) / checker->warp_size;
}

static bool clock_has(const RaceChecker *checker, const VectorClock *clock, const Visit *visit) {
    return vector_clock_time(&checker->causality->pool, clock, visit->thread) >= visit->time;
}

/* A visit that is neither ordered before the newcomer nor within `scope` of it, or NULL. */
static const Visit *find_rival(RaceChecker *checker, const AccessGroup *group,
                               const Newcomer *newcomer, Scope scope) {
    uint32_t thread = newcomer->visit.thread;
    if (!scope_covers(checker, scope, thread, group->latest.thread) &&
        !clock_has(checker, newcomer->before, &group->latest))
        return &group->latest;
    Crowd *crowd = group->crowd;
    if (!crowd || (crowd->all_before && crowd->all_before == newcomer->before))
        return NULL;
    bool all_before = true;
    LIST_EACH(visit, &crowd->visits) {
        if (scope >= SCOPE_BLOCK && scope_covers(checker, scope, thread, visit->thread))
            return NULL; /* blocks run in turn, so the scope covers the rest too */
        if (clock_has(checker, newcomer->before, visit))
            continue;
        if (!scope_covers(checker, scope, thread, visit->thread))
            return visit;
        all_before = false;
    }
    /* After a barrier the whole block has this clock, and is spared the search. */
    if (all_before)
        vector_clock_assign(&checker->causality->pool, &crowd->all_before, newcomer->before);
    return NULL;
}

static bool check_group(RaceChecker *checker, const AccessGroup *group, const Newcomer *newcomer,
                        Race *race) {
    const Manner *old = &group->manner, *new = &newcomer->manner;
    if (!old->writes && !new->writes)
        return true;
    RaceCause cause = RACE_UNORDERED;
    Scope exclusion = SCOPE_THREAD;
    if (old->promises_read_only || new->promises_read_only) {
        cause = RACE_BROKEN_PROMISE;
    } else if (old->atomic_size && new->atomic_size) {
        bool same = old->atomic_size == new->atomic_size && old->atomic_start == new->atomic_start;
        cause = same ? RACE_ATOMIC_SCOPES : RACE_ATOMIC_SIZES;
        exclusion = same ? (Scope)MIN_OF(old->scope, new->scope) : SCOPE_THREAD;
        checker->atomics_met |= group->crowd || group->latest.thread != newcomer->visit.thread;
    }
    const Visit *rival = cause == RACE_BROKEN_PROMISE
                             ? &group->latest
                             : find_rival(checker, group, newcomer, exclusion);
    if (rival)
        *race = (Race){cause, rival->thread, rival->line, old->writes, old->atomic_size != 0};
    return !rival;
}

/* Keeps only the last visit of each thread of the running block. */
static void thin_crowd(const RaceChecker *checker, Crowd *crowd) {
    bool seen[LAUNCH_MAX_BLOCK_THREADS] = {false};
    Visit *visits = crowd->visits.items;
    uint32_t unread = crowd->visits.count, kept = unread;
    while (unread && in_running_block(checker, visits[unread - 1].thread)) {
        Visit visit = visits[--unread];
        uint32_t index = visit.thread - checker->causality->first_thread;
        if (!seen[index])
            visits[--kept] = visit;
        seen[index] = true;
    }
    memmove(visits + unread, visits + kept, (crowd->visits.count - kept) * sizeof *visits);
    crowd->visits.count -= kept - unread;
}

static void add_to_crowd(RaceChecker *checker, AccessGroup *group, Visit visit) {
    if (!group->crowd && checker->spare_crowds) {
        group->crowd = checker->spare_crowds;
        checker->spare_crowds = group->crowd->next_spare;
    } else if (!group->crowd) {
        group->crowd = ARENA_NEW(checker->arena, Crowd);
    }
    Crowd *crowd = group->crowd;
    uint32_t capacity = crowd->visits.capacity;
    if (crowd->visits.count == capacity && capacity >= SMALLEST_CROWD_TO_THIN) {
        thin_crowd(checker, crowd);
        if (crowd->visits.count > capacity / 2) /* grow now, or the next visits thin it again */
            crowd->visits.items = list_grow(checker->arena, crowd->visits.items, capacity,
                                            &crowd->visits.capacity, sizeof visit);
    }
    LIST_PUSH(checker->arena, &crowd->visits, visit);
    if (crowd->all_before)
        vector_clock_assign(&checker->causality->pool, &crowd->all_before, NULL);
}

/* Whether all that would race with a new visit will race with the group's latest anyway. */
static bool latest_is_enough(const RaceChecker *checker, const AccessGroup *group) {
    if (group->manner.atomic_size && group->manner.scope < SCOPE_DEVICE)
        return false;
    return group->manner.promises_read_only ||
           causality_never_orders(checker->causality, group->latest.thread, group->latest.time);
}

static void join_group(RaceChecker *checker, AccessGroup *group, Visit visit) {
    if (group->latest.thread != visit.thread) {
        if (latest_is_enough(checker, group))
            return;
        add_to_crowd(checker, group, group->latest);
    }
    group->latest = visit;
}

static void add_group(RaceChecker *checker, AccessGroup **groups, const Newcomer *newcomer) {
    AccessGroup *group = checker->spare_groups;
    if (group)
        checker->spare_groups = group->next;
    else
        group = ARENA_NEW(checker->arena, AccessGroup);
    *group = (AccessGroup){.next = *groups, .latest = newcomer->visit, .manner = newcomer->manner};
    *groups = group;
}

static void remove_group(RaceChecker *checker, AccessGroup **link) {
    AccessGroup *group = *link;
    if (group->crowd) {
        vector_clock_assign(&checker->causality->pool, &group->crowd->all_before, NULL);
        group->crowd->visits.count = 0;
        group->crowd->next_spare = checker->spare_crowds;
        checker->spare_crowds = group->crowd;
    }
    *link = group->next;
    group->next = checker->spare_groups;
    checker->spare_groups = group;
}

static bool is_alike(const AccessGroup *group, const Manner *manner) {
    return memcmp(&group->manner, manner, sizeof *manner) == 0;
}

static bool check_granule(RaceChecker *checker, AccessGroup **groups, const Newcomer *newcomer,
                          Race *race) {
    const Manner *manner = &newcomer->manner;
    /* All that went before a plain store is ordered before it, so the store stands for it. */
    bool supersedes = manner->writes && !manner->atomic_size;
    AccessGroup *alike = NULL;
    for (AccessGroup **link = groups; *link;) {
        AccessGroup *group = *link;
        bool races =
            (group->manner.bytes & manner->bytes) && !check_group(checker, group, newcomer, race);
        if (races && !(newcomer->repeats && is_alike(group, manner) &&
                       group->latest.line == newcomer->visit.line))
            return false;
        /* A later repeat need not be ordered after the reads that this store is. */
        bool is_kept = races || (newcomer->may_be_repeated && !group->manner.writes);
        if (supersedes && !is_kept)
            group->manner.bytes &= (uint8_t)~manner->bytes;
        else if (is_alike(group, manner))
            alike = group;
        if (group->manner.bytes)
            link = &group->next;
        else
            remove_group(checker, link);
    }
    if (alike)
        join_group(checker, alike, newcomer->visit);
    else
        add_group(checker, groups, newcomer);
    return true;
}

/* A store hides the releases that were made through the bytes that it covers. */
static void remove_cells(RaceChecker *checker, AtomicCell **link, uint8_t bytes) {
    while (*link) {
        AtomicCell *cell = *link;
        if (!(cell->bytes & bytes)) {
            link = &cell->next;
            continue;
        }
        causality_clear_channel(checker->causality, &cell->channel);
        *link = cell->next;
        cell->next = checker->spare_cells;
        checker->spare_cells = cell;
    }
}

static AtomicCell *add_cell(RaceChecker *checker, History *history, size_t granule, uint8_t bytes) {
    if (!history->cells)
        history->cells = ARENA_ARRAY(checker->arena, AtomicCell *, granules_in(history->capacity));
    AtomicCell *cell = checker->spare_cells;
    if (cell)
        checker->spare_cells = cell->next;
    else
        cell = ARENA_NEW(checker->arena, AtomicCell);
    *cell = (AtomicCell){.next = history->cells[granule], .bytes = bytes};
    history->cells[granule] = cell;
    return cell;
}

static void synchronise(RaceChecker *checker, History *history, const Thread *thread,
                        const Access *access, size_t offset) {
    size_t granule = offset / GRANULE_BYTES;
    uint8_t bytes = bytes_in_granule(offset, offset + access->size);
    AtomicCell *cell = history->cells ? history->cells[granule] : NULL;
    while (cell && cell->bytes != bytes)
        cell = cell->next;
    if (cell && access_reads(access))
        causality_read(checker->causality, thread, access, &cell->channel);
    if (!access_writes(access) || !causality_write_releases(checker->causality, thread, access))
        return;
    if (!cell)
        cell = add_cell(checker, history, granule, bytes);
    causality_write(checker->causality, thread, access, &cell->channel);
}

bool race_check(RaceChecker *checker, History *history, const Thread *thread,
                const MemoryRequest *request, size_t offset, bool repeats, Race *race) {
    const Access *access = &request->access;
    const ThreadClocks *clocks = &checker->causality->threads[thread->index];
    Newcomer newcomer = {
        .visit = {thread->id, clocks->time, access->where},
        .manner = {.writes = access_writes(access),
                   .promises_read_only = request->promises_read_only},
        .may_be_repeated = request->items,
        .repeats = repeats,
    };
    size_t end = offset + access->size;
    if (history->cells && access->kind == ACCESS_STORE)
        for (size_t at = offset; at < end; at = align_up(at + 1, GRANULE_BYTES))
            remove_cells(checker, &history->cells[at / GRANULE_BYTES], bytes_in_granule(at, end));
    if (access_is_atomic(access)) {
        newcomer.manner.scope = (uint8_t)access->scope;
        newcomer.manner.atomic_size = (uint8_t)access->size;
        newcomer.manner.atomic_start = (uint8_t)offset;
        if (access->ordering != ORDER_UNORDERED)
            synchronise(checker, history, thread, access, offset);
    }
    newcomer.before = clocks->before;

    if (!history->groups)
        history->groups =
            ARENA_ARRAY(checker->arena, AccessGroup *, granules_in(history->capacity));
    for (size_t at = offset; at < end; at = align_up(at + 1, GRANULE_BYTES)) {
        newcomer.manner.bytes = bytes_in_granule(at, end);
        if (!check_granule(checker, &history->groups[at / GRANULE_BYTES], &newcomer, race))
            return false;
    }
    return true;
}

void race_forget(RaceChecker *checker, History *history, size_t size) {
    for (size_t i = 0; history->groups && i < granules_in(size); i++)
        while (history->groups[i])
            remove_group(checker, &history->groups[i]);
    for (size_t i = 0; history->cells && i < granules_in(size); i++)
        remove_cells(checker, &history->cells[i], UINT8_MAX);
}
