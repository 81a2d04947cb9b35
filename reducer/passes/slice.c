/* Keeps the stores that write the first wrong output, and so only what leads to it. */
#include "reducer/pass.h"

static void propose_slices(const ReduceState *subject, Proposals *out) {
    for (Pruning pruning = 0; subject->wrong_buffer != NO_BUFFER && pruning < PRUNING_COUNT;
         pruning++)
        propose(out, 0, pruning, 0, DELAY_NONE);
}

static bool slice(const ReduceState *subject, const Edit *edit, Kernel *draft, UNUSED Cursor *at) {
    prune_effects(subject, draft, (Pruning)edit->variant, true);
    return true;
}

const Pass slice_pass = {PASS_ALONE, .propose = propose_slices, .apply = slice};
