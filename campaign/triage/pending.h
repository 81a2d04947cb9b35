/* pending.h: a pending finding is a divergence that a fuzzing job stored as it was, and whose cause
 * is not known yet. Triage resolves it: it is filed as a hit of a cause, or dismissed. Its folder
 * goes only once the job's stats are committed, so a kill loses nothing. */
#ifndef LANESMITH_CAMPAIGN_TRIAGE_PENDING_H
#define LANESMITH_CAMPAIGN_TRIAGE_PENDING_H
#include "campaign/triage/cause_store.h"

typedef struct PendingFinding {
    const char *id, *folder;
    StoredFinding stored;
    Bytes text;
    IndexedKernel indexed;
    /* With its `original` text, which `indexed` lacks. A user's kernel may show its bug only so. */
    Kernel as_stored;
    bool is_closed; /* this job has done with it */
    /* What dedup.h has found. */
    Cause *cause;           /* that explains it; NULL until one does */
    CauseList present;      /* the causes whose rare patterns it has, the likeliest first */
    uint32_t pattern_count; /* how many of those patterns it had at the last try */
} PendingFinding;

typedef LIST(PendingFinding) PendingList;

/* Those of the job in hand; of `causes` it needs only the arena, the context and the judge.
 * It leaves out any that cannot be read, or that another build or runner found: that this one
 * agrees on the kernel would prove nothing. */
PendingList pending_read_job(const Causes *causes);
/* Keeps `pattern_count`, so that a later job need not compile the same kernels again. */
bool pending_save_progress(const Causes *causes, const PendingFinding *pending, Error *err);
Hit pending_as_hit(const PendingFinding *pending);
/* Resolves it as a hit of `pending->cause`, which must be set. */
bool pending_file(const Causes *causes, PendingFinding *pending, Stats *stats, Error *err);
/* Resolves one that showed no bug when it was judged alone. It may have needed its batch, its GPU
 * or other limits, so a copy of its folder is kept among the dismissed. */
bool pending_dismiss(const Causes *causes, PendingFinding *pending, const Judgement *judgement,
                     Stats *stats, Error *err);

#endif
