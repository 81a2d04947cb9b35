/* back_end.h: the known bugs of ptxas or llc, for a campaign whose kernels are printed as C++.
 * Their entries are PTX or optimised IR, whose patterns the generated kernel lacks. So they are
 * looked for in what that last stage is given. */
#ifndef LANESMITH_CAMPAIGN_TRIAGE_BACK_END_H
#define LANESMITH_CAMPAIGN_TRIAGE_BACK_END_H
#include "campaign/triage/causes.h"

/* Zeroed, it is ready. It is loaded when it is first needed. */
typedef struct BackEndCauses {
    Causes causes; /* its judge has only the last stage */
} BackEndCauses;

/* Each sets `cause` to that of the known entry which explains the kernel, or to NULL. The cause is
 * added to `causes`. `judgement` must name its stage. The first probes a large kernel, as dedup.h
 * does, and the second compares the signature of a small one. */
bool back_end_probe(BackEndCauses *back_end, Causes *causes, const Kernel *kernel,
                    const Judgement *judgement, Cause **cause, Error *err);
bool back_end_match_reduced(BackEndCauses *back_end, Causes *causes, const Kernel *kernel,
                            const Judgement *judgement, Cause **cause, Error *err);
void back_end_close(BackEndCauses *back_end);

#endif
