/* groups.h: how the lanes of a warp part and meet again.
 * A branch splits a group. Groups merge only where they wait for each other, never
 * because they happen to reach one address. The running group is the last of its
 * warp, and its pc is already past the current instruction. */
#ifndef LANESMITH_RUNNERS_EMULATORS_SASS_MACHINE_GROUPS_H
#define LANESMITH_RUNNERS_EMULATORS_SASS_MACHINE_GROUPS_H
#include "runners/emulators/sass/machine/machine.h"

/* Which side of a branch runs first: the values of RunRequest.group_order. */
typedef enum SassGroupOrder {
    SASS_FALL_THROUGH_FIRST,
    SASS_TAKEN_FIRST,
    SASS_SMALLER_FIRST,
    SASS_LARGER_FIRST,
    SASS_GROUP_ORDERS,
} SassGroupOrder;

static inline SassGroup *sass_running_group(SassWarp *warp) {
    return &warp->groups[warp->group_count - 1];
}

uint32_t sass_lanes_in(const SassWarp *warp, SassWaitKind kind);

/* Each of these acts on some lanes of the running group. A jump takes each
 * lane's target from its `result`. The other two need sass_settle afterwards. */
void sass_jump(SassMachine *machine, uint32_t lanes);
void sass_wait(SassMachine *machine, uint32_t lanes, SassWaitKind kind, uint32_t subject);
void sass_exit(SassMachine *machine, uint32_t lanes);
/* Ends every wait that is now over, in the current warp and at the block's barriers. */
void sass_settle(SassMachine *machine);

/* Makes the last runnable group the running one; false if there is none. */
bool sass_resume(SassWarp *warp);
/* Lets all other groups go before the running one. Once all that can run have
 * yielded, the groups that wait at a BSYNC go on without them: one may hold their lock. */
void sass_stand_aside(SassMachine *machine, bool yields);
/* Frees the groups that wait at a BSYNC. */
void sass_abandon_convergence(SassWarp *warp);

#endif
