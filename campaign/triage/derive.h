/* derive.h: find the signatures of small kernels that show a bug.
 * Their experiments share batches, so give many at once. */
#ifndef LANESMITH_CAMPAIGN_TRIAGE_DERIVE_H
#define LANESMITH_CAMPAIGN_TRIAGE_DERIVE_H
#include "campaign/triage/bug_signature.h"
#include "campaign/triage/essentials.h"
#include "oracle/versions/results.h"

/* With these, a kernel is compiled again only for experiments. */
enum { DERIVE_JUDGE_FLAGS = JUDGE_REPLAY | JUDGE_STAGE | JUDGE_ORDERS | JUDGE_KEEP_CODE };

/* One for each kernel, whose judgement blames the compiler, and was made with those flags. */
bool derive_signatures(Judge *judge, Arena *arena, StudiedKernel *kernels, uint32_t count,
                       BugSignature *signatures, Error *err);
void signature_set_versions(BugSignature *signature, const VersionResults *versions);

#endif
