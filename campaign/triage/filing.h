/* filing.h: file a reduced kernel under its cause. The first kernel of a cause, known or new,
 * becomes its finding. Workers file one at a time, so that no cause gets two findings. */
#ifndef LANESMITH_CAMPAIGN_TRIAGE_FILING_H
#define LANESMITH_CAMPAIGN_TRIAGE_FILING_H
#include "campaign/triage/back_end.h"
#include "campaign/triage/pending.h"
#include "reducer/reduce.h"

/* Sets `pending->cause`, which is then saved, and has the kernel among its forms. */
bool file_reduction(Causes *causes, BackEndCauses *back_end, PendingFinding *pending,
                    const Reduction *reduction, BugSignature signature, Error *err);

#endif
