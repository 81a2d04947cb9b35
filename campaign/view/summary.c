#include "campaign/view/summary.h"

#include <inttypes.h>
#include <string.h>

#include "campaign/store/finding.h"
#include "campaign/view/wording.h"
#include "core/base/file.h"
#include "core/kernel_file/parts.h"

enum { MOST_REASONS = 5, DETAIL_WIDTH = 110, LINE_WIDTH = 300 };

const char *duration_text(Arena *arena, double seconds) {
    uint64_t whole = seconds > 0 && seconds < 1e12 ? (uint64_t)(seconds + 0.5) : 0;
    if (whole < 60)
        return arena_printf(arena, "%" PRIu64 "s", whole);
    if (whole < 3600)
        return arena_printf(arena, "%" PRIu64 "m%02" PRIu64 "s", whole / 60, whole % 60);
    return arena_printf(arena, "%" PRIu64 "h%02" PRIu64 "m", whole / 3600, whole / 60 % 60);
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

StringList summary_warnings(Arena *arena, const CampaignStatus *status) {
    StringList warnings = {0};
    LIST_EACH(problem, &status->damaged) {
        LIST_PUSH(arena, &warnings, arena_printf(arena, "Left out: %s", *problem));
    }
    if (status->stateless)
        LIST_PUSH(arena, &warnings,
                  arena_printf(arena,
                               "Findings that no state.json counts: %u. The state of their "
                               "shard is lost, so each is shown with one hit.",
                               status->stateless));
    return warnings;
}

/* A compiler's message may have many lines, which must not pass for the summary's own. */
static void print_line(const char *opening, const char *text, Text *out) {
    if (!text)
        return;
    size_t length = MIN_OF(strcspn(text, "\n"), LINE_WIDTH);
    text_printf(out, "%s%.*s%s\n", opening, (int)length, text, text[length] ? " ..." : "");
}

/* NULL if no file of the user's hit it. */
static const char *describe_files(Arena *arena, const StringList *files) {
    if (files->count > 2)
        return arena_printf(arena, "%s and %u more files", files->items[0], files->count - 1);
    if (files->count == 2)
        return arena_printf(arena, "%s and %s", files->items[0], files->items[1]);
    return files->count ? files->items[0] : NULL;
}

static void print_finding(Arena *arena, const FindingSummary *finding, Text *out) {
    print_line("  ", finding_heading(arena, finding), out);
    print_line("      known as ", finding_known_as(arena, finding), out);
    print_line("      resembles ", finding_resembles(arena, finding), out);
    text_printf(out, "      %s: %s, %s, %" PRIu64 " instructions", finding->id, finding->target,
                evidence_label(finding->verdict, finding->evidence), finding->instructions);
    if (finding->hits > 1)
        text_printf(out, ", %" PRIu64 " hits", finding->hits);
    text_append(out, finding->is_pending ? ", pending triage\n" : "\n");
    print_line("      ", finding_detail(arena, finding), out);
    print_line("      first wrong: ", finding->instruction, out);
    print_line("      culprit: ", finding->culprit, out);
    print_line("      reach: ", reach_describe(arena, finding->reach), out);
    print_line("      ", finding_versions(arena, finding), out);
    print_line("      from ", describe_files(arena, &finding->files), out);
    print_line("      unconfirmed: ", finding->caveat, out);
    print_line("      disputed: ", finding->disputed, out);
    print_line("      SUSPECT HARDWARE: it fails only on ", finding->suspect_gpu, out);
}

static void print_groups(Arena *arena, const Stats *stats, uint32_t shown, Text *out) {
    for (uint32_t i = 0; i < shown; i++) {
        const FindingSummary *finding = &stats->findings.items[i];
        FindingGroup group = finding_group(finding);
        if (!i || group != finding_group(finding - 1))
            text_printf(out, "\n== %s (%u) ==\n", group_heading(group), group_size(stats, group));
        text_append_char(out, '\n');
        print_finding(arena, finding, out);
    }
}

/* Source is not compiled from a finding's folder. */
static const char *path_to_check(Arena *arena, const char *folder, const FindingSummary *finding) {
    return source_kind_of_name(finding->kernel) == SOURCE_CPP
               ? path_join(arena, folder, finding->kernel)
               : finding_folder(arena, folder, finding->id);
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
    text_printf(out, "\n%u finding%s in %s", count, count == 1 ? "" : "s",
                findings_folder(arena, folder));
    if (pending < stats->findings.count)
        text_printf(out, ": %s", groups_describe(arena, stats));
    text_append(out, ".\n");
    print_groups(arena, stats, shown, out);
    if (shown < count)
        text_printf(out, "\n%u more rank lower; `lanesmith status --all` lists them.\n",
                    count - shown);
    if (pending)
        text_printf(
            out,
            "\nAwaiting triage: %u. The command that found them finishes it, without "
            "--triage-share and given the same compiler and runner. Those that were merged in are "
            "triaged in their own campaign, which is then merged again.\n",
            pending);
    text_append(out, "\nTo reproduce one: ");
    text_append_command(
        out, (const char *const[]){"lanesmith", "check",
                                   path_to_check(arena, folder, stats->findings.items), NULL});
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

static json_t *files_json(const FindingSummary *finding) {
    json_t *names = json_array();
    LIST_EACH(name, &finding->files) {
        json_array_append_new(names, json_text(*name));
    }
    return names;
}

json_t *summary_json(const CampaignStatus *status) {
    json_t *summary = json_pack("{s:i, s:I, s:f, s:I}", "format", CAMPAIGN_FORMAT, "shards",
                                (json_int_t)status->shards, "seconds", status->seconds,
                                "uncounted_findings", (json_int_t)status->uncounted.count);
    stats_to_json(&status->stats, summary);
    json_object_del(summary, "resolved");
    json_t *listed;
    JSON_EACH(listed, json_object_get(summary, "findings")) {
        const FindingSummary *finding = &status->stats.findings.items[listed_at];
        json_object_set_new(listed, "known_description", json_text(finding->entry.description));
        json_object_set_new(listed, "files", files_json(finding));
        json_object_set_new(listed, "fixed_in", json_text(finding_fixed_in(finding)));
    }
    return summary;
}
