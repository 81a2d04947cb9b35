#include "campaign/view/rank.h"

#include <stdlib.h>
#include <string.h>

#include "runners/compilers/installed.h"

FindingGroup finding_group(const FindingSummary *finding) {
    if (finding->is_pending)
        return GROUP_PENDING;
    if (finding->disputed)
        return GROUP_DISPUTED;
    if (finding->suspect_gpu)
        return GROUP_SUSPECT_HARDWARE;
    if (finding->known)
        return GROUP_KNOWN;
    return finding->resembles ? GROUP_POSSIBLE_REPEAT : GROUP_NEW;
}

static const char *newer_of(const char *a, const char *b) {
    return !a || (b && version_compare(b, a) > 0) ? b : a;
}

/* NULL if no version is known to show it. */
static const char *newest_wrong(const FindingSummary *finding) {
    const char *newest = finding->versions.count ? NULL : finding->compiler;
    LIST_EACH(result, &finding->versions) {
        if (result->presence == VERSION_SHOWS)
            newest = newer_of(newest, result->version);
    }
    return newer_of(newest, finding->entry.newest_affected);
}

const char *finding_fixed_in(const FindingSummary *finding) {
    const char *wrong = newest_wrong(finding), *fix = finding->entry.fixed_in;
    if (!wrong)
        return NULL;
    if (fix && version_compare(fix, wrong) <= 0)
        fix = NULL;
    LIST_EACH(result, &finding->versions) {
        if (result->presence == VERSION_ABSENT && version_compare(result->version, wrong) > 0 &&
            (!fix || version_compare(result->version, fix) < 0))
            fix = result->version;
    }
    return fix;
}

/* One that is unknown may be of any kind, so only what surely needs inline PTX follows it. */
static uint64_t reach_rank(const FindingSummary *finding) {
    ReachKind kind = finding->reach.kind;
    return kind == REACH_UNKNOWN ? REACH_INLINE_PTX : kind + (kind == REACH_INLINE_PTX);
}

static int compare_findings(const void *left, const void *right) {
    const FindingSummary *a = left, *b = right;
    const uint64_t keys[][2] = {
        {finding_group(a), finding_group(b)},
        {a->known != NULL, b->known != NULL},
        {finding_fixed_in(a) != NULL, finding_fixed_in(b) != NULL},
        {a->evidence == EVIDENCE_UNCONFIRMED, b->evidence == EVIDENCE_UNCONFIRMED},
        {reach_rank(a), reach_rank(b)},
        {a->verdict, b->verdict},
        {b->evidence, a->evidence},
        {a->instructions, b->instructions},
    };
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (keys[i][0] != keys[i][1])
            return keys[i][0] < keys[i][1] ? -1 : 1;
    return strcmp(a->id, b->id);
}

static int commonest_first(const void *left, const void *right) {
    const Undecided *a = left, *b = right;
    return a->count == b->count ? strcmp(a->reason, b->reason)
                                : (a->count < b->count) - (a->count > b->count);
}

/* The entry may have changed since the finding was filed. */
static void read_entry(Arena *arena, FindingSummary *finding) {
    finding->entry = known_entry_named(arena, finding->known);
    if (!finding->disputed)
        finding->disputed = finding->entry.disputed;
    if (finding->entry.has_source)
        finding->reach = (Reach){REACH_SOURCE};
}

void rank_findings(Stats *stats) {
    LIST_EACH(finding, &stats->findings) {
        if (finding->known)
            read_entry(&stats->arena, finding);
    }
    if (stats->findings.count)
        qsort(stats->findings.items, stats->findings.count, sizeof(FindingSummary),
              compare_findings);
    if (stats->undecided.count)
        qsort(stats->undecided.items, stats->undecided.count, sizeof(Undecided), commonest_first);
    stats_index_findings(stats);
}
