/* known.h: the causes that were known before a campaign began: those of crashes/ and of --known
 * that the compiler under test still gets wrong. An entry of crashes/ counts only before the
 * version that it was fixed in. */
#ifndef LANESMITH_CAMPAIGN_TRIAGE_KNOWN_H
#define LANESMITH_CAMPAIGN_TRIAGE_KNOWN_H
#include "campaign/store/known_entry.h"
#include "campaign/triage/causes.h"

/* Adds them to `causes`. Their kernels are judged once for each shard, whose folder keeps the
 * signatures. */
bool known_load(Causes *causes, Error *err);

#endif
