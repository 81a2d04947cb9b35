/* groups.h: how the lanes of a warp diverge and reconverge.
 * A branch splits a group. Groups merge only where they wait for each other, never because they
 * happen to reach one address. Each live lane is in exactly one group. The running group is the
 * last of its warp, and its pc is already past the current instruction. */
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

/* The lanes whose group is in this state. */
uint32_t sass_lanes_in(const SassWarp *warp, SassWaitKind kind);

/* In these three, `lanes` are some of the running group's. A jump takes each lane's target from its
 * `result`. Call sass_wake_groups after the other two. */
void sass_jump(SassMachine *machine, uint32_t lanes);
void sass_wait(SassMachine *machine, uint32_t lanes, SassWaitKind kind, uint32_t subject);
void sass_exit(SassMachine *machine, uint32_t lanes);
/* Ends every wait that is now over, in the current warp and at the block's barriers. */
void sass_wake_groups(SassMachine *machine);

/* Makes the last runnable group the running one; false if there is none. */
bool sass_resume(SassWarp *warp);
/* Lets all other groups run before the running one. Once every runnable group has yielded, those
 * that wait at a BSYNC go on without them, since a waiting lane may hold the lock that they want.
 */
void sass_deschedule(SassMachine *machine, bool yields);
/* Frees the groups that wait at a BSYNC. */
void sass_abandon_convergence(SassWarp *warp);

#endif
