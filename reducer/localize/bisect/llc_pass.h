/* llc_pass.h: the pass of llc that makes wrong code.
 * Bisection alone names the optional pass with which a bug appears. That one is often right, and
 * only gives a pass that cannot be skipped the input that it gets wrong. So what a pass leaves is
 * examined first: IR by the reference, and MIR by LLVM's verifier. Then passes that bisection
 * cannot skip are left out or replaced, from the last to the first. */
#ifndef LANESMITH_REDUCER_LOCALIZE_BISECT_LLC_PASS_H
#define LANESMITH_REDUCER_LOCALIZE_BISECT_LLC_PASS_H
#include "reducer/localize/bisect/culprit.h"

/* For a bug in llc's code. Without `always_bisect`, it stops as soon as it has the pass, so it may
 * not find one that exposes it. */
bool llc_find_pass(const Bug *bug, Arena *arena, bool always_bisect, Culprit *culprit, Error *err);
/* Only the first test, which costs one run of llc unless it finds a pass. `pass` is NULL if it does
 * not. `is_right` says whether the reference ran the last IR and found it right. */
bool llc_find_ir_pass(const Bug *bug, Arena *arena, const char **pass, bool *is_right, Error *err);

#endif
