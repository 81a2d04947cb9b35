#include "campaign/view/summary.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "campaign/store/finding.h"
#include "core/base/file.h"

enum { MOST_REASONS = 5, DETAIL_WIDTH = 110 };

const char *duration_text(Arena *arena, double seconds) {
    uint64_t whole = seconds > 0 && seconds < 1e12 ? (uint64_t)(seconds + 0.5) : 0;
    if (whole < 60)
        return arena_printf(arena, "%" PRIu64 "s", whole);
    if (whole < 3600)
        return arena_printf(arena, "%" PRIu64 "m%02" PRIu64 "s", whole / 60, whole % 60);
    return arena_printf(arena, "%" PRIu64 "h%02" PRIu64 "m", whole / 3600, whole / 60 % 60);
}

static bool is_fixed(const FindingSummary *finding) {
    return versions_status(&finding->versions) == BUG_STATUS_FIXED;
}

static int compare_findings(const void *left, const void *right) {
    const FindingSummary *a = left, *b = right;
    const uint64_t keys[][2] = {
        {a->is_pending, b->is_pending},
        {a->disputed != NULL, b->disputed != NULL},
        {a->suspect_gpu != NULL, b->suspect_gpu != NULL},
        {a->known != NULL, b->known != NULL},
        {is_fixed(a), is_fixed(b)},
        {a->evidence == EVIDENCE_UNCONFIRMED, b->evidence == EVIDENCE_UNCONFIRMED},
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

void rank_findings(Stats *stats) {
    LIST_EACH(finding, &stats->findings) {
        if (finding->known)
            finding->entry = known_entry_named(&stats->arena, finding->known);
        if (!finding->disputed)
            finding->disputed = finding->entry.disputed;
    }
    if (stats->findings.count)
        qsort(stats->findings.items, stats->findings.count, sizeof(FindingSummary),
              compare_findings);
    if (stats->undecided.count)
        qsort(stats->undecided.items, stats->undecided.count, sizeof(Undecided), commonest_first);
    stats_index_findings(stats);
}

void series_print(const Series *series, Text *out) {
    text_printf(out, "  %s (%s, %s): ", series->target, series->compiler, series->runner);
    const char *separator = "";
    for (Verdict verdict = 0; verdict < VERDICT_COUNT; verdict++) {
        if (!series->verdicts[verdict])
            continue;
        text_printf(out, "%s%" PRIu64 " %s", separator, series->verdicts[verdict],
                    verdict_name(verdict));
        separator = ", ";
    }
    text_append_char(out, '\n');
}

const char *finding_plain_detail(Arena *arena, const FindingSummary *finding) {
    const char *detail = finding->detail ? finding->detail : "";
    if (!finding->caveat || !string_ends_with(detail, finding->caveat))
        return detail;
    size_t length = strlen(detail) - strlen(finding->caveat);
    while (length && strchr(" ,;:", detail[length - 1]))
        length--;
    return arena_substring(arena, detail, length);
}

StringList summary_warnings(Arena *arena, const CampaignStatus *status) {
    StringList warnings = {0};
    LIST_EACH(problem, &status->damaged) {
        LIST_PUSH(arena, &warnings, arena_printf(arena, "Left out: %s", *problem));
    }
    if (status->uncounted.count)
        LIST_PUSH(arena, &warnings,
                  arena_printf(arena,
                               "Findings that no state.json counts: %u. Their batch has not ended, "
                               "or the state was lost.",
                               status->uncounted.count));
    return warnings;
}

static void print_finding(Arena *arena, const FindingSummary *finding, Text *out) {
    text_printf(out, "  %s: %s, %s, %" PRIu64 " instructions", finding->id, finding->target,
                evidence_label(finding->verdict, finding->evidence), finding->instructions);
    if (finding->hits > 1)
        text_printf(out, ", %" PRIu64 " hits", finding->hits);
    if (finding->suspect_gpu)
        text_printf(out, ", SUSPECT HARDWARE: it fails only on %s", finding->suspect_gpu);
    if (finding->is_pending)
        text_append(out, ", pending triage");
    if (finding->known)
        text_printf(out, ", known as %s", finding->known);
    if (finding->cause && verdict_blames_code(finding->verdict))
        text_printf(out, "\n      depends on %s (%s)", finding->cause,
                    finding->culprit ? finding->culprit : "stage unknown");
    text_printf(out, "\n      %.*s\n", DETAIL_WIDTH, finding_plain_detail(arena, finding));
    if (finding->versions.count)
        text_printf(out, "      %s\n", versions_describe(arena, &finding->versions));
    if (finding->caveat)
        text_printf(out, "      unconfirmed: %s\n", finding->caveat);
    if (finding->disputed)
        text_printf(out, "      disputed: %s\n", finding->disputed);
}

/* Pending findings rank last, and are mostly repeats: they are listed only if there are no others.
 */
static void print_findings(Arena *arena, const Stats *stats, const char *folder, uint32_t most,
                           Text *out) {
    uint32_t pending = stats_pending(stats), count = stats->findings.count;
    if (!count) {
        text_append(out, "\nNo findings.\n");
        return;
    }
    if (pending < count && most != UINT32_MAX)
        count -= pending;
    uint32_t shown = MIN_OF(count, most);
    text_printf(out, "\n%u finding%s in %s%s\n", count, count == 1 ? "" : "s",
                findings_folder(arena, folder),
                shown < count ? arena_printf(arena, "; the first %u:", shown) : ":");
    for (uint32_t i = 0; i < shown; i++)
        print_finding(arena, &stats->findings.items[i], out);
    if (pending)
        text_printf(out,
                    "\nAwaiting triage: %u. Resuming with --triage-share 100 finishes it, given "
                    "the compiler and runner that found them. Those that were merged in are "
                    "triaged in their own campaign, which is then merged again.\n",
                    pending);
    text_append(out, "\nTo reproduce one: ");
    text_append_command(out, (const char *const[]){
                                 "lanesmith", "check",
                                 finding_folder(arena, folder, stats->findings.items[0].id), NULL});
    text_append_char(out, '\n');
}

static void print_undecided(const Stats *stats, Text *out) {
    for (uint32_t i = 0; i < MIN_OF(stats->undecided.count, MOST_REASONS); i++) {
        const Undecided *undecided = &stats->undecided.items[i];
        text_printf(out, "%s  %" PRIu64 " %s on %s: %.*s\n", i ? "" : "\nUndecided:\n",
                    undecided->count, verdict_name(undecided->verdict), undecided->target,
                    DETAIL_WIDTH, undecided->reason);
    }
}

void summary_print(const CampaignStatus *status, const char *folder, uint32_t most_findings,
                   FILE *stream) {
    Arena scratch = {0};
    Text out = {0};
    const Stats *stats = &status->stats;
    text_printf(&out, "%" PRIu64 " kernels in %s (%.0f CPU-seconds", stats_total(stats).kernels,
                duration_text(&scratch, status->seconds), stats->cpu.total);
    if (stats->cpu.total > 0)
        text_printf(&out, ", %.0f%% in compilers and disassemblers",
                    100 * stats->cpu.tools / stats->cpu.total);
    text_printf(&out, ")%s\n",
                status->shards > 1 ? arena_printf(&scratch, " on %u shards", status->shards) : "");
    LIST_EACH(series, &stats->series) {
        series_print(series, &out);
    }
    StringList warnings = summary_warnings(&scratch, status);
    LIST_EACH(warning, &warnings) {
        text_printf(&out, "\n%s\n", *warning);
    }
    print_undecided(stats, &out);
    print_findings(&scratch, stats, folder, most_findings, &out);
    fputs(text_string(&out), stream);
    text_free(&out);
    arena_free(&scratch);
}

json_t *summary_json(const CampaignStatus *status) {
    json_t *summary = json_pack("{s:i, s:I, s:f, s:I}", "format", CAMPAIGN_FORMAT, "shards",
                                (json_int_t)status->shards, "seconds", status->seconds,
                                "uncounted_findings", (json_int_t)status->uncounted.count);
    stats_to_json(&status->stats, summary);
    json_object_del(summary, "resolved");
    return summary;
}
