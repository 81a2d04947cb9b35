/* Only sweeps. Until this succeeds, other drafts are not swept: the fault may need dead code. */
#include "core/program/dce.h"

#include "reducer/pass.h"

static void propose_sweep(UNUSED const ReduceState *subject, Proposals *out) {
    propose(out, 0, 0, 0, DELAY_NONE);
}

static bool sweep(UNUSED const ReduceState *subject, UNUSED const Edit *edit, Kernel *draft,
                  UNUSED Cursor *at) {
    kernel_dce(draft);
    return true;
}

const Pass dce_pass = {PASS_ALONE, .propose = propose_sweep, .apply = sweep};
