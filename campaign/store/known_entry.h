/* known_entry.h: what the comments at the top of a known bug's kernel say about it.
 * docs/formats.md lists the lines. */
#ifndef LANESMITH_CAMPAIGN_STORE_KNOWN_ENTRY_H
#define LANESMITH_CAMPAIGN_STORE_KNOWN_ENTRY_H
#include "core/base/arena.h"
#include "core/base/error.h"

/* A text is NULL if the entry lacks its line. */
typedef struct KnownEntry {
    const char *description;     /* the sentence on the cause */
    const char *disputed;        /* the clause under which a vendor could deny the bug, and why */
    const char *newest_affected; /* the last version that is known to show it */
    const char *fixed_in;        /* the version from which its kernel agrees */
    bool is_crash;               /* of the compiler */
    bool has_source;             /* it is CUDA or HIP, or has such a file of its name beside it */
} KnownEntry;

bool known_entry_read(Arena *arena, const char *path, KnownEntry *entry, Error *err);
/* The entry of crashes/ that a finding's `known` names. Zeroed if there is none. */
KnownEntry known_entry_named(Arena *arena, const char *name);
/* The path of NAME.EXT for its form NAME.2.EXT; any other path itself. */
const char *known_entry_of_form(Arena *arena, const char *path);

#endif
