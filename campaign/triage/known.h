/* known.h: the causes that were known before a campaign began: those of crashes/ and of --known
 * that the compiler under test still gets wrong. An entry of crashes/ counts only before the
 * version that it was fixed in. */
#ifndef LANESMITH_CAMPAIGN_TRIAGE_KNOWN_H
#define LANESMITH_CAMPAIGN_TRIAGE_KNOWN_H
#include "campaign/triage/causes.h"

/* What the comments at the top of such a kernel say about it. */
typedef struct KnownEntry {
    /* The clause under which a vendor could fairly deny the bug, and why; NULL if none. */
    const char *disputed;
    const char *fixed_in; /* the version from which its kernel agrees; NULL while it is open */
    bool is_crash;        /* of the compiler */
} KnownEntry;

/* `path` is a cause's `known_path`. */
bool known_entry_read(Arena *arena, const char *path, KnownEntry *entry, Error *err);
/* Gives each finding that repeats an entry of crashes/ the dispute that the entry has today. */
void known_mark_disputed(Stats *stats);
/* Adds them to `causes`. Their kernels are judged once for each shard, whose folder keeps the
 * signatures. */
bool known_load(Causes *causes, Error *err);

#endif
