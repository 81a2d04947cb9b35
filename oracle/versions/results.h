/* results.h: in which versions of its compiler a bug shows, as data, as JSON and in words.
 * survey.h measures it. All of it describes one kernel: a version that gets the kernel right may
 * have the bug still, and only not reach it. */
#ifndef LANESMITH_ORACLE_VERSIONS_RESULTS_H
#define LANESMITH_ORACLE_VERSIONS_RESULTS_H
#include "core/base/json.h"
#include "core/base/list.h"
#include "oracle/judge/verdict.h"

typedef enum VersionPresence { VERSION_UNKNOWN, VERSION_SHOWS, VERSION_ABSENT } VersionPresence;

typedef struct VersionResult {
    const char *version;
    VersionPresence presence;
    Verdict verdict;
    bool is_emulated;
    const char *sibling;     /* the chip that stood in for one that the version lacks, or NULL */
    const char *ptx_version; /* to which the kernel's .version was lowered, or NULL */
    const char *reason;      /* why the presence is unknown, or NULL */
} VersionResult;

/* Newest first. Empty if no versions were tried. */
typedef LIST(VersionResult) VersionResults;

/* By the versions whose presence is known. */
typedef enum BugStatus {
    BUG_STATUS_UNKNOWN,    /* it shows in none */
    BUG_STATUS_OPEN,       /* it shows in all */
    BUG_STATUS_REGRESSION, /* it shows in the newest, and not in an older one */
    BUG_STATUS_FIXED,      /* it does not show in the newest */
} BugStatus;

BugStatus versions_status(const VersionResults *results);
/* As in "fixed in 13.5.79", "a regression in 23.1.3" or "open"; NULL if that is unknown. */
const char *versions_headline(Arena *arena, const VersionResults *results);
/* One line: the headline, and what each version does. NULL if there are no results. */
const char *versions_describe(Arena *arena, const VersionResults *results);

VersionResults versions_copy(Arena *arena, const VersionResults *results);
/* A total order. Below 0 if `a` says more. */
int versions_compare(const VersionResults *a, const VersionResults *b);

/* The value of a `versions` member, which is null if there are no results. */
json_t *versions_to_json(const VersionResults *results);
/* What is missing or malformed gives none. */
VersionResults versions_from_json(Arena *arena, const json_t *versions);

#endif
