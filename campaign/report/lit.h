/* lit.h: a test for LLVM's suite, which fails for as long as the bug is there.
 * Right code cannot be foretold, so it looks for the wrong code: any change makes it pass. */
#ifndef LANESMITH_CAMPAIGN_REPORT_LIT_H
#define LANESMITH_CAMPAIGN_REPORT_LIT_H
#include "reducer/localize/bug.h"

/* Appends nothing unless the bug can be LLVM's. */
bool lit_test_print(const Bug *bug, Text *out, Error *err);

#endif
