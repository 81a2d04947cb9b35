/* dedup.h: tell repeats of known causes from new bugs, without reducing them.
 * A probe is a copy of a failing kernel in which one cause's patterns are neutralised. If the probe
 * agrees, that cause explains the kernel. A kernel without any known pattern needs no probe, and
 * most others need one. Probes are compiled in batches. */
#ifndef LANESMITH_CAMPAIGN_TRIAGE_DEDUP_H
#define LANESMITH_CAMPAIGN_TRIAGE_DEDUP_H
#include "campaign/triage/pending.h"

/* Sets the `cause` of each that a known cause explains. It probes only those that match more
 * patterns than at the last try. */
bool dedup_pending(const Causes *causes, PendingFinding *const *findings, uint32_t count,
                   Error *err);
/* The rare patterns of `pending->present` that its kernel matches. */
PatternList dedup_present_patterns(const PendingFinding *pending, Arena *arena);

#endif
