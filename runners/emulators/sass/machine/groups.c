#include "runners/emulators/sass/machine/groups.h"

#include <assert.h>

UNUSED static bool is_running(SassWarp *warp, uint32_t lanes) {
    return warp->group_count > 0 && sass_running_group(warp)->wait == SASS_RUNNABLE &&
           !(lanes & ~sass_running_group(warp)->lanes);
}

static void insert_group(SassWarp *warp, uint32_t at, SassGroup group) {
    assert(group.lanes && warp->group_count < SASS_WARP_SIZE);
    list_open_gap(warp->groups, warp->group_count++, at, sizeof group);
    warp->groups[at] = group;
}

static SassGroup remove_group(SassWarp *warp, uint32_t at) {
    SassGroup group = warp->groups[at];
    list_close_gap(warp->groups, warp->group_count--, at, sizeof group);
    return group;
}

/* Whether the lanes `later` run before `earlier`, which one branch split off before them. The lanes
 * that fall through count as split off first. */
static bool runs_before(const SassMachine *machine, uint32_t later, uint32_t earlier) {
    switch (machine->request->group_order) {
    case SASS_TAKEN_FIRST: return true;
    case SASS_SMALLER_FIRST: return count_ones(later) < count_ones(earlier);
    case SASS_LARGER_FIRST: return count_ones(later) > count_ones(earlier);
    default: return false;
    }
}

void sass_jump(SassMachine *machine, uint32_t lanes) {
    SassWarp *warp = machine->warp;
    assert(is_running(warp, lanes));
    uint32_t first = warp->group_count - 1;
    warp->groups[first].lanes &= ~lanes;
    if (!warp->groups[first].lanes)
        warp->group_count--;
    while (lanes) {
        SassGroup part = {machine->lanes[count_trailing_zeros(lanes, SASS_WARP_SIZE)].result};
        EACH_LANE(lane, lanes)
            part.lanes |= (uint32_t)(machine->lanes[lane].result == part.pc) << lane;
        lanes &= ~part.lanes;
        uint32_t at = first;
        while (at < warp->group_count && runs_before(machine, part.lanes, warp->groups[at].lanes))
            at++;
        insert_group(warp, at, part);
    }
    machine->outcome->diverged |= warp->group_count > first + 1;
}

void sass_wait(SassMachine *machine, uint32_t lanes, SassWaitKind kind, uint32_t subject) {
    SassWarp *warp = machine->warp;
    assert(is_running(warp, lanes));
    SassGroup *running = sass_running_group(warp);
    SassGroup waiting = {running->pc, lanes, kind, subject};
    if (lanes == running->lanes) {
        *running = waiting;
    } else {
        running->lanes &= ~lanes;
        insert_group(warp, warp->group_count - 1, waiting);
    }
}

void sass_exit(SassMachine *machine, uint32_t lanes) {
    SassWarp *warp = machine->warp;
    assert(is_running(warp, lanes));
    SassGroup *running = sass_running_group(warp);
    warp->live &= ~lanes;
    running->lanes &= ~lanes;
    if (!running->lanes)
        warp->group_count--;
}

uint32_t sass_lanes_in(const SassWarp *warp, SassWaitKind kind) {
    uint32_t lanes = 0;
    for (uint32_t i = 0; i < warp->group_count; i++)
        lanes |= warp->groups[i].wait == kind ? warp->groups[i].lanes : 0;
    return lanes;
}

static uint32_t lanes_waiting(const SassWarp *warp, SassWaitKind kind, uint64_t subject) {
    uint32_t lanes = 0;
    for (uint32_t i = 0; i < warp->group_count; i++)
        if (warp->groups[i].wait == kind && warp->groups[i].subject == subject)
            lanes |= warp->groups[i].lanes;
    return lanes;
}

/* Puts the lanes on top of the stack, runnable, as one group for each address
 * that they are at. Returns how many groups that makes. */
static uint32_t release(SassWarp *warp, uint32_t lanes) {
    assert(!(lanes & ~warp->live));
    SassGroup freed[SASS_WARP_SIZE];
    uint32_t count = 0;
    for (uint32_t i = warp->group_count; i-- > 0;) {
        SassGroup *group = &warp->groups[i];
        if (!(group->lanes & lanes))
            continue;
        uint32_t at = 0;
        while (at < count && freed[at].pc != group->pc)
            at++;
        if (at == count)
            freed[count++] = (SassGroup){group->pc};
        freed[at].lanes |= group->lanes & lanes;
        group->lanes &= ~lanes;
        if (!group->lanes)
            remove_group(warp, i);
    }
    for (uint32_t i = 0; i < count; i++)
        warp->groups[warp->group_count++] = freed[i];
    return count;
}

/* A waiter that a later BSSY left out of the barrier goes on separately, afterwards. */
static bool wake_at_convergence(SassWarp *warp, uint64_t barrier) {
    uint32_t members = warp->convergence[barrier] & warp->live;
    uint32_t waiting = lanes_waiting(warp, SASS_AT_CONVERGENCE, barrier);
    if (members & ~waiting)
        return false;
    warp->convergence[barrier] = 0;
    release(warp, waiting & ~members);
    release(warp, members);
    return true;
}

static uint32_t lanes_synchronised(const SassWarp *warp, const SassGroup *group) {
    uint32_t waiting = lanes_waiting(warp, SASS_AT_WARP_SYNC, group->subject) |
                       lanes_waiting(warp, SASS_AT_EXCLUSIVE_SYNC, group->subject);
    return group->subject & warp->live & ~waiting ? 0 : waiting;
}

/* Lanes with different masks go on together, unless the wait was exclusive. */
static bool wake_at_warp_sync(SassWarp *warp, SassGroup group) {
    uint32_t lanes = lanes_synchronised(warp, &group);
    if (!lanes)
        return false;
    for (uint32_t i = 0; i < warp->group_count && group.wait == SASS_AT_WARP_SYNC; i++)
        if (warp->groups[i].wait == SASS_AT_WARP_SYNC)
            lanes |= lanes_synchronised(warp, &warp->groups[i]);
    if (release(warp, lanes) > 1 && group.wait == SASS_AT_EXCLUSIVE_SYNC)
        warp->mismatched_collective |= lanes;
    return true;
}

/* A warp arrives at a barrier when all its live lanes have. */
static bool wake_at_arrival(SassMachine *machine, uint64_t barrier) {
    SassWarp *warp = machine->warp;
    uint32_t passing = lanes_waiting(warp, SASS_AT_ARRIVAL, barrier);
    if ((passing | lanes_waiting(warp, SASS_AT_BARRIER, barrier)) != warp->live)
        return false;
    machine->block.barriers[barrier].arrived_warps |= 1U << warp->first_thread / SASS_WARP_SIZE;
    return release(warp, passing) > 0;
}

/* True if any lanes were released, which may have reordered the groups. */
static bool wake_group(SassMachine *machine, SassGroup group) {
    switch (group.wait) {
    case SASS_AT_CONVERGENCE: return wake_at_convergence(machine->warp, group.subject);
    case SASS_AT_WARP_SYNC:
    case SASS_AT_EXCLUSIVE_SYNC: return wake_at_warp_sync(machine->warp, group);
    case SASS_AT_BARRIER:
    case SASS_AT_ARRIVAL: return wake_at_arrival(machine, group.subject);
    case SASS_RUNNABLE: break;
    }
    return false;
}

static bool is_barrier_complete(const SassBlock *block, const SassBlockBarrier *barrier) {
    if (barrier->expected &&
        count_ones(barrier->arrived_warps) * SASS_WARP_SIZE >= barrier->expected)
        return true;
    for (uint32_t i = 0; i < block->warp_count; i++)
        if (block->warps[i].live && !(barrier->arrived_warps >> i & 1))
            return false;
    return true;
}

static void release_barrier(SassBlock *block, uint32_t number) {
    SassBlockBarrier *barrier = &block->barriers[number];
    EACH_LANE(index, barrier->arrived_warps) {
        SassWarp *warp = &block->warps[index];
        if (lanes_waiting(warp, SASS_AT_BARRIER, number) != warp->live)
            continue;
        release(warp, warp->live);
        if (barrier->true_count + barrier->false_count > 0) {
            warp->barrier_count = barrier->true_count;
            warp->barrier_predicate =
                barrier->needs_all ? !barrier->false_count : barrier->true_count;
        }
    }
    *barrier = (SassBlockBarrier){0};
}

void sass_wake_groups(SassMachine *machine) {
    SassWarp *warp = machine->warp;
    for (uint32_t i = 0; i < warp->group_count;)
        i = wake_group(machine, warp->groups[i]) ? 0 : i + 1;
    SassBlock *block = &machine->block;
    for (uint32_t i = 0; i < SASS_BLOCK_BARRIERS; i++)
        if (block->barriers[i].arrived_warps && is_barrier_complete(block, &block->barriers[i]))
            release_barrier(block, i);
}

bool sass_resume(SassWarp *warp) {
    for (uint32_t i = warp->group_count; i-- > 0;) {
        if (warp->groups[i].wait != SASS_RUNNABLE)
            continue;
        if (i + 1 < warp->group_count) {
            SassGroup group = remove_group(warp, i);
            warp->groups[warp->group_count++] = group;
        }
        warp->yielded &= ~sass_running_group(warp)->lanes;
        return true;
    }
    return false;
}

void sass_deschedule(SassMachine *machine, bool yields) {
    SassWarp *warp = machine->warp;
    SassGroup group = remove_group(warp, warp->group_count - 1);
    insert_group(warp, 0, group);
    warp->yielded |= yields ? group.lanes : 0;
    if (!(sass_lanes_in(warp, SASS_RUNNABLE) & ~warp->yielded) &&
        sass_lanes_in(warp, SASS_AT_CONVERGENCE) &&
        !sass_assumption(machine, SASS_ASSUMPTION_YIELD)) {
        sass_abandon_convergence(warp);
        warp->was_split = true;
    }
}

void sass_abandon_convergence(SassWarp *warp) {
    for (uint32_t barrier = 0; barrier < SASS_CONVERGENCE_BARRIERS; barrier++)
        warp->convergence[barrier] &= ~lanes_waiting(warp, SASS_AT_CONVERGENCE, barrier);
    release(warp, sass_lanes_in(warp, SASS_AT_CONVERGENCE));
}
