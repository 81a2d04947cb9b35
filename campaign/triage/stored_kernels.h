/* stored_kernels.h: the signatures of reduced kernels that are in files, such as known bugs. */
#ifndef LANESMITH_CAMPAIGN_TRIAGE_STORED_KERNELS_H
#define LANESMITH_CAMPAIGN_TRIAGE_STORED_KERNELS_H
#include "campaign/triage/bug_signature.h"
#include "oracle/judge/judge.h"

/* One for each file. It is zeroed if the kernel shows no bug with this judge, cannot be read, or is
 * for another family of chips; also if `stage` is not NULL, and another is at fault. The versions
 * and any dispute are from a known entry's header. */
bool derive_from_files(Judge *judge, Arena *arena, const char *const *paths, uint32_t count,
                       const char *stage, BugSignature *signatures, Error *err);

#endif
