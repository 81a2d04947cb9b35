/* lit_builds.h: the outputs on which a lit test must fail, and those on which it must pass.
 * Each is judged, at the cost of two runs of the stage. */
#ifndef LANESMITH_CAMPAIGN_REPORT_LIT_BUILDS_H
#define LANESMITH_CAMPAIGN_REPORT_LIT_BUILDS_H
#include "campaign/report/filecheck.h"
#include "campaign/report/lit_subject.h"
#include "reducer/localize/bisect/localize.h"

typedef struct RightBuild {
    const char *name; /* as in "with -global-isel" */
    CodeLines code;
} RightBuild;

typedef struct LitBuilds {
    CodeLines wrong;            /* the subject's own output */
    LIST(CodeLines) rearranged; /* as wrong, but scheduled or allocated otherwise */
    LIST(RightBuild) right;
    IndexList culprits; /* in `wrong`: what the trace or the culprit's rewrite points to */
    bool is_traced;     /* there is one, and it is the first whose value is wrong */
    IndexList slice;    /* in `wrong`: what feeds the wrong value, if that was traced */
} LitBuilds;

bool lit_builds_make(const Bug *bug, Arena *arena, const Localization *localization,
                     const LitSubject *subject, LitBuilds *builds, Error *err);
/* The stage as the test runs it: llc writes assembly, without comments. */
Stage lit_stage(Arena *arena, const Stage *stage);

#endif
