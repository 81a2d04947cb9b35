/* lit.h: a test for LLVM's suite, which fails for as long as the bug is there.
 * Right code cannot be foretold, so it rules out the wrong instruction. The check is tried on
 * builds that only rearrange the code, and on those that are right. */
#ifndef LANESMITH_CAMPAIGN_REPORT_LIT_H
#define LANESMITH_CAMPAIGN_REPORT_LIT_H
#include "reducer/localize/bisect/localize.h"

/* Whether the bug can be LLVM's. */
bool lit_test_applies(const Bug *bug);
/* Costs ten to thirty runs of the stage at fault. */
bool lit_test_print(const Bug *bug, const Localization *localization, Text *out, Error *err);

#endif
