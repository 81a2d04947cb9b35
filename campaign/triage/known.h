/* known.h: the causes that were known before a campaign began: those of crashes/ and of --known
 * that the compiler under test still gets wrong. */
#ifndef LANESMITH_CAMPAIGN_TRIAGE_KNOWN_H
#define LANESMITH_CAMPAIGN_TRIAGE_KNOWN_H
#include "campaign/triage/causes.h"

/* Judges their kernels once for each shard, and keeps what it learnt in the shard's folder. */
bool known_load(Causes *causes, Error *err);

#endif
