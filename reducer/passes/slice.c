/* Keeps the stores that write the first wrong output, and so only what leads to it. */
#include "reducer/pass.h"

static void propose_slices(const ReduceState *state, ProposedEdits *out) {
    for (Pruning pruning = 0; state->wrong_buffer != NO_BUFFER && pruning < PRUNING_COUNT;
         pruning++)
        propose(out, 0, pruning, 0, pruning == PRUNE_EFFECTS ? DELAY_NONE : DELAY_SHORT);
}

static bool slice(const ReduceState *state, const Edit *edit, Kernel *candidate,
                  UNUSED Cursor *at) {
    prune_effects(state, candidate, (Pruning)edit->variant, true);
    return true;
}

const Pass slice_pass = {PASS_ALONE, .propose = propose_slices, .apply = slice};
