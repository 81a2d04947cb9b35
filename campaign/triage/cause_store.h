/* cause_store.h: causes on disk. A cause is a finding that has been reduced. Its folder also holds
 * the forms in which it has been met, each with its signature, and a few of its hits as samples.
 * Every worker and shard reads all of them. Writing one twice, as after a kill, changes nothing. */
#ifndef LANESMITH_CAMPAIGN_TRIAGE_CAUSE_STORE_H
#define LANESMITH_CAMPAIGN_TRIAGE_CAUSE_STORE_H
#include "campaign/store/finding.h"
#include "campaign/triage/causes.h"

/* A kernel that shows a cause, as it was generated. */
typedef struct Hit {
    uint64_t seed;
    Bytes text;
} Hit;

/* The causes for the judge's compiler and target: those of known.h, and the campaign's findings. */
bool causes_load(Arena *arena, const WorkerContext *ctx, Judge *judge, Causes *causes, Error *err);
/* Adds what other workers have filed since. */
bool causes_refresh(Causes *causes, Error *err);

/* Adds the form, and stores it unless the cause has enough. `text` is its reduced kernel. */
bool cause_save_form(Causes *causes, Cause *cause, const BugSignature *signature, Bytes text,
                     Error *err);
/* Counts the hit in `stats`, and keeps it as a sample if the cause has few. The cause is saved. */
bool cause_add_hit(const Causes *causes, Cause *cause, Hit hit, Stats *stats, Error *err);

#endif
