/* causes.h: a cause is one bug of one compiler and target, and a hit is a kernel that shows it.
 * A cause can be met in several variants, each with its own signature. A pattern is rare if it
 * matches few instructions in a sample of random kernels. Only rare patterns are used to recognise
 * and to avoid a cause: neutralising a common one everywhere would fix other bugs by chance.
 * This is the set in memory; cause_store.h reads and writes it. */
#ifndef LANESMITH_CAMPAIGN_TRIAGE_CAUSES_H
#define LANESMITH_CAMPAIGN_TRIAGE_CAUSES_H
#include "campaign/context/worker_context.h"
#include "campaign/triage/bug_signature.h"
#include "campaign/triage/neutralise.h"

typedef struct Cause {
    const char *id;    /* of its finding, which an entry of crashes/ gets with its first hit */
    const char *known; /* that entry, as TARGET/NAME.EXT, or its path under --known; else NULL */
    const char *known_path; /* and its file */
    StringList keys;        /* of its signatures */
    PatternList patterns;   /* one for each variant */
    PatternList rare; /* the rare ones among those, merged where they differ only in details */
    uint64_t sample_matches; /* of the rare patterns together */
    uint64_t hits;           /* that this job has filed */
} Cause;

typedef LIST(Cause *) CauseList;

typedef struct Causes {
    Arena *arena;
    const WorkerContext *ctx;
    Judge *judge;
    CauseList list;
    LIST(MatchIndex) samples; /* random kernels */
    uint64_t sample_instructions;
} Causes;

/* An empty set. It costs generating the sample. */
Causes causes_create(Arena *arena, const WorkerContext *ctx, Judge *judge);
/* NULL if no cause has that key. */
Cause *causes_find(const Causes *causes, const char *key);
/* The cause with that id, which is added unless it is there. */
Cause *causes_add_id(Causes *causes, const char *id);
/* The same, with an id that is made from the verdict and the key. */
Cause *causes_add(Causes *causes, Verdict verdict, const char *key);
/* False if the cause has that signature already, or enough of them. */
bool cause_add_signature(Causes *causes, Cause *cause, const BugSignature *signature);

/* Reduction shrinks constants, so those in a pattern may be no part of the bug. If the kernel as
 * generated has the pattern only with other constants, this lets the pattern take any constant,
 * provided that it stays rare. */
BugSignature signature_fit(const Causes *causes, BugSignature signature,
                           const MatchIndex *generated);

#endif
