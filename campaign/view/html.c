#include "campaign/view/html.h"

#include <inttypes.h>

#include "campaign/view/summary.h"
#include "core/base/version.h"

enum { MOST_FINDINGS = 500 };

static const char page_head[] =
    "<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">\n"
    "<meta name=\"viewport\" content=\"width=device-width\">\n"
    "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src "
    "'unsafe-inline'\">\n"
    "<style>\n"
    ":root{color-scheme:light dark;--rule:#8884;--faint:#777;--accent:#2a78c5;--wrong:#d1362f}\n"
    "body{font:15px/1.45 system-ui,sans-serif;max-width:62em;margin:2em auto;padding:0 1em}\n"
    "h1{margin:0}h2{margin:1.4em 0 .4em;font-size:1.15em}.faint{color:var(--faint)}\n"
    "table{border-collapse:collapse}td,th{padding:.2em 1.2em .2em 0;text-align:left}\n"
    "th{border-bottom:1px solid var(--rule)}.number{text-align:right}\n"
    "details{border-top:1px solid var(--rule);padding:.4em 0}summary{cursor:pointer}\n"
    "pre{background:#8881;padding:.7em;overflow:auto;max-height:28em;font-size:13px}\n"
    ".tag{border:1px solid var(--rule);border-radius:1em;padding:0 .6em;font-size:13px}\n"
    ".wrong{color:var(--wrong)}.new{color:var(--accent);border-color:var(--accent)}\n"
    "svg{width:100%}svg text{font-size:12px;fill:var(--faint)}svg line{stroke:var(--rule)}\n"
    "svg path{fill:none;stroke:var(--accent);stroke-width:2}\n"
    "</style>\n";

void html_text(Text *out, const char *text) {
    static const char *const entities[128] = {
        ['&'] = "&amp;", ['<'] = "&lt;", ['>'] = "&gt;", ['"'] = "&quot;", ['\''] = "&#39;"};
    for (const unsigned char *c = (const unsigned char *)(text ? text : ""); *c; c++) {
        if (*c < COUNT_OF(entities) && entities[*c])
            text_append(out, entities[*c]);
        else
            text_append_bytes(out, c, 1);
    }
}

static void text_cell(Text *out, const char *text) {
    text_append(out, "<td>");
    html_text(out, text);
}

static void number_cell(Text *out, uint64_t number) {
    text_printf(out, "<td class=\"number\">%" PRIu64, number);
}

static void series_table(const Stats *stats, Text *out) {
    bool seen[VERDICT_COUNT] = {false};
    LIST_EACH(series, &stats->series) {
        for (Verdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
            seen[verdict] = seen[verdict] || series->verdicts[verdict];
    }
    text_append(out, "<h2>Verdicts</h2>\n<table><tr><th>Target<th>Compiler<th>Runner");
    for (Verdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
        if (seen[verdict])
            text_printf(out, "<th class=\"number\">%s", verdict_name(verdict));
    LIST_EACH(series, &stats->series) {
        text_append(out, "\n<tr>");
        text_cell(out, series->target);
        text_cell(out, series->compiler);
        text_cell(out, series->runner);
        for (Verdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
            if (seen[verdict])
                number_cell(out, series->verdicts[verdict]);
    }
    text_append(out, "\n</table>\n");
}

/* NULL for one that needs no section of its own. */
static const char *section_of(const FindingSummary *finding) {
    if (finding->is_pending)
        return "Awaiting triage";
    if (finding->disputed)
        return "Open to dispute";
    return finding->suspect_gpu ? "Suspect hardware" : NULL;
}

static void findings_section(const Stats *stats, const char *folder, Text *out) {
    text_append(out, stats->findings.count ? "<h2>Findings</h2>\n" : "<h2>No findings</h2>\n");
    for (uint32_t i = 0; i < MIN_OF(stats->findings.count, MOST_FINDINGS); i++) {
        const FindingSummary *finding = &stats->findings.items[i];
        const char *section = section_of(finding), *previous = i ? section_of(finding - 1) : NULL;
        if (section && !(previous && string_equal(section, previous)))
            text_printf(out, "<h2>%s</h2>\n", section);
        text_append(out, i ? "<details>" : "<details open>");
        html_finding(finding, folder, out);
        text_append(out, "</details>\n");
    }
    if (stats->findings.count > MOST_FINDINGS)
        text_printf(out, "<p>%u more rank lower; <code>lanesmith status --all</code> lists them.\n",
                    stats->findings.count - MOST_FINDINGS);
}

static void undecided_section(const Stats *stats, Text *out) {
    text_append(out, "<h2>Unsupported and undecided</h2>\n");
    text_append(
        out,
        stats->undecided.count
            ? "<table><tr><th class=\"number\">Kernels<th>Target<th>Verdict<th>Reason<th>One seed"
            : "<p>Nothing.\n");
    LIST_EACH(undecided, &stats->undecided) {
        text_append(out, "\n<tr>");
        number_cell(out, undecided->count);
        text_cell(out, undecided->target);
        text_cell(out, verdict_name(undecided->verdict));
        text_cell(out, undecided->reason);
        number_cell(out, undecided->seed);
    }
    text_append(out, stats->undecided.count ? "\n</table>\n" : "");
}

void html_report(const CampaignStatus *status, const char *folder, Text *out) {
    Arena scratch = {0};
    const Stats *stats = &status->stats;
    Series total = stats_total(stats);
    text_append(out, page_head);
    text_append(out, "<title>lanesmith: ");
    html_text(out, folder);
    text_append(out, "</title></head><body>\n<h1>Campaign ");
    html_text(out, folder);
    text_printf(
        out,
        "</h1>\n<p class=\"faint\">%" PRIu64 " kernels in %s (%s of CPU time); %" PRIu64
        " diverged: %u findings, and %u awaiting triage. Made by lanesmith " LANESMITH_VERSION
        ".\n",
        total.kernels, duration_text(&scratch, status->seconds),
        duration_text(&scratch, stats->cpu.total), series_divergences(&total),
        stats->findings.count - stats_pending(stats), stats_pending(stats));
    StringList warnings = summary_warnings(&scratch, status);
    LIST_EACH(warning, &warnings) {
        text_append(out, "<p class=\"wrong\">");
        html_text(out, *warning);
    }
    series_table(stats, out);
    html_plot(status, out);
    findings_section(stats, folder, out);
    undecided_section(stats, out);
    text_append(out, "</body></html>\n");
    arena_free(&scratch);
}
