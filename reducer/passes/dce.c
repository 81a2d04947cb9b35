/* Only removes dead code. If that fails, other candidates keep theirs: the bug needs it. */
#include "core/program/dce.h"

#include "reducer/pass.h"

static void propose_dce(UNUSED const ReduceState *state, ProposedEdits *out) {
    propose(out, 0, 0, 0, DELAY_SHORT);
}

static bool remove_dead_code(UNUSED const ReduceState *state, UNUSED const Edit *edit,
                             Kernel *candidate, UNUSED Cursor *at) {
    kernel_dce(candidate);
    return true;
}

const Pass dce_pass = {PASS_ALONE, .propose = propose_dce, .apply = remove_dead_code};
