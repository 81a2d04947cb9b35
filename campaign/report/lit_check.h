/* lit_check.h: the fewest lines by which FileCheck can tell the wrong builds from the right. */
#ifndef LANESMITH_CAMPAIGN_REPORT_LIT_CHECK_H
#define LANESMITH_CAMPAIGN_REPORT_LIT_CHECK_H
#include "campaign/report/lit_builds.h"

typedef struct LitCheck {
    FileCheck filecheck;     /* it points into the builds, and fails on the subject's output */
    const char *description; /* of its lines, as in "the first instruction whose value is wrong" */
} LitCheck;

/* It has no lines if the output has no instruction. */
LitCheck lit_check_choose(Arena *arena, const LitBuilds *builds, Verdict verdict);

#endif
