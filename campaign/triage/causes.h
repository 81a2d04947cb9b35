/* causes.h: a cause is one bug of one compiler and target, and a hit is a kernel that shows it.
 * A cause can be met in several forms, each with its own signature. A pattern is rare if it
 * matches few instructions in a sample of random kernels. Only rare patterns are used to recognise
 * and to avoid a cause: neutralising a common one everywhere would fix other bugs by chance.
 * This is the set in memory; cause_store.h reads and writes it. */
#ifndef LANESMITH_CAMPAIGN_TRIAGE_CAUSES_H
#define LANESMITH_CAMPAIGN_TRIAGE_CAUSES_H
#include "campaign/context/worker_context.h"
#include "campaign/triage/bug_signature.h"
#include "campaign/triage/neutralise.h"

typedef struct Cause {
    const char *id;    /* of its finding, which a known cause gets with its first hit */
    const char *known; /* its entry of crashes/, as TARGET/NAME.EXT, or its path under --known */
    const char *known_path;   /* and that file; both are NULL for a new cause */
    bool is_saved;            /* it has a finding */
    LIST(BugSignature) forms; /* the known bug's own, and the reduced kernels that hit it */
    PatternList rare; /* the rare patterns of those, merged where they differ only in details */
    uint64_t sample_matches; /* of the rare patterns together */
    uint64_t hits;           /* that this job has filed */
} Cause;

typedef LIST(Cause *) CauseList;

typedef struct Causes {
    Arena *arena;
    const WorkerContext *ctx;
    Judge *judge;
    CauseList list;
    Map loaded_forms;         /* the paths of those that are in `list` */
    LIST(MatchIndex) samples; /* random kernels */
    uint64_t sample_instructions;
} Causes;

/* An empty set. It costs generating the sample. */
Causes causes_create(Arena *arena, const WorkerContext *ctx, Judge *judge);
/* NULL if none has that id. */
Cause *causes_find(const Causes *causes, const char *id);
/* The cause with that id, which is added unless it is there. */
Cause *causes_add(Causes *causes, const char *id);
/* The cause of a known bug, by its name. */
Cause *causes_add_known(Causes *causes, Verdict verdict, const char *name, const char *path);
void cause_add_form(Causes *causes, Cause *cause, const BugSignature *signature);

/* Reduction shrinks constants, so those in a pattern may be no part of the bug. If the kernel as
 * generated has the pattern only with other constants, this lets the pattern take any constant,
 * provided that it stays rare. */
BugSignature signature_fit(const Causes *causes, BugSignature signature,
                           const MatchIndex *generated);

#endif
