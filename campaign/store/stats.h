/* stats.h: the counts and findings of some kernels: one job's, one shard's or a whole campaign's.
 * Stats add up, and their JSON is the same in a worker's reply, a shard's state and `status`. */
#ifndef LANESMITH_CAMPAIGN_STORE_STATS_H
#define LANESMITH_CAMPAIGN_STORE_STATS_H
#include "campaign/store/known_entry.h"
#include "core/base/json.h"
#include "core/base/list.h"
#include "core/base/map.h"
#include "oracle/judge/verdict.h"
#include "oracle/reach/reach.h"
#include "oracle/versions/results.h"

typedef struct CpuSeconds {
    double total;
    double tools;  /* of that, compilers and disassemblers */
    double triage; /* of the total, looking into divergences, tools included */
} CpuSeconds;

/* The kernels that one version of a compiler got, for one target and runner. */
typedef struct Series {
    const char *target, *compiler, *runner;
    bool is_second_opinion; /* of --runner both: another series counts these kernels */
    uint64_t kernels, instructions;
    uint64_t verdicts[VERDICT_COUNT];
} Series;

typedef struct FindingSummary {
    const char *id; /* its folder under findings/ */
    const char *target, *compiler, *detail;
    const char *cause;       /* the bug in words; NULL until it is triaged */
    const char *title;       /* which instruction goes wrong and how; NULL in older findings too */
    const char *instruction; /* the first wrong machine instruction, as listed; or NULL */
    const char *culprit;     /* the pass, or the levels of ptxas; or NULL */
    const char *known;       /* the entry of crashes/ that it matches, or NULL */
    const char *resembles;   /* else an entry or a finding that it is nearly like; or NULL */
    const char *disputed;    /* the clause under which a vendor could deny that entry; or NULL */
    const char *caveat;      /* why its evidence is unconfirmed, or NULL */
    const char *suspect_gpu; /* the one card that it fails on, while another agrees; or NULL */
    const char *kernel;      /* its smallest file, relative to the campaign's folder */
    VersionResults versions; /* that were installed when it was triaged */
    KnownEntry entry;        /* what crashes/ says of `known` today, once the findings are ranked */
    StringList files;        /* the user's that hit it, once the findings are ranked */
    Reach reach;
    Verdict verdict;
    Evidence evidence;
    bool is_pending; /* as it was in its batch: not yet judged alone, reduced or filed by cause */
    uint64_t hits, instructions;
    uint64_t found_at;  /* in seconds since 1970 */
    double found_after; /* in seconds that its shard had run */
} FindingSummary;

/* Kernels that got no decision for the same reason. */
typedef struct Undecided {
    const char *target, *reason;
    Verdict verdict;
    uint64_t count;
    uint64_t seed; /* of one of them */
} Undecided;

/* What triage made of a pending finding. */
typedef struct Resolution {
    const char *id;
    const char *cause; /* the finding that it is a hit of; NULL if it was dismissed */
} Resolution;

/* Zeroed, it is empty. It owns its strings. */
typedef struct Stats {
    Arena arena;
    CpuSeconds cpu;
    uint64_t worker_peak_bytes; /* the most that one worker held, its compilers aside */
    LIST(Series) series;
    LIST(FindingSummary) findings;
    LIST(Undecided) undecided;
    LIST(Resolution) resolved; /* pending findings that triage has replaced, whose folders can go */
    Map findings_by_id;
} Stats;

void stats_add_series(Stats *stats, const Series *series);
void stats_add_finding(Stats *stats, const FindingSummary *finding);
void stats_drop_finding(Stats *stats, const char *id);
/* Notes that triage has dealt with a pending finding. stats_add then drops that from the sum. */
void stats_resolve(Stats *stats, const char *id, const char *cause);
/* Call this after reordering or renaming the findings. */
void stats_index_findings(Stats *stats);
void stats_add_undecided(Stats *stats, const Undecided *undecided);
void stats_add(Stats *stats, const Stats *other);
/* Parts of that: the time and memory; and the findings and reasons. */
void stats_add_costs(Stats *stats, const Stats *other);
void stats_add_results(Stats *stats, const Stats *other);
/* As stats_add_results, for kernels that may be counted already: the larger count stands. */
void stats_add_repeats(Stats *stats, const Stats *other);
void stats_free(Stats *stats);

/* NULL if it has none of that id. */
FindingSummary *stats_find_finding(const Stats *stats, const char *id);
/* Of two copies of one finding, below 0 if `a` is the one to keep. */
int finding_compare_copies(const FindingSummary *a, const FindingSummary *b);
/* Whether it has all of the other's series and findings, with no fewer kernels and hits. */
bool stats_includes(const Stats *stats, const Stats *other);
/* How many of its findings await triage. */
uint32_t stats_pending(const Stats *stats);
/* The sum of its series, second opinions aside. */
Series stats_total(const Stats *stats);
/* How many of a series' kernels had a verdict that blames the compiler, or that decides nothing. */
uint64_t series_divergences(const Series *series);
uint64_t series_undecided(const Series *series);

/* Sets its members in `object`. */
void stats_to_json(const Stats *stats, json_t *object);
/* Adds what `object` holds; false if it is malformed. */
bool stats_add_json(Stats *stats, const json_t *object);

#endif
