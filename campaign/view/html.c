#include "campaign/view/html.h"

#include <inttypes.h>
#include <stdlib.h>

#include "campaign/view/html_finding.h"
#include "campaign/view/html_text.h"
#include "campaign/view/summary.h"
#include "campaign/view/wording.h"
#include "core/base/version.h"

enum { MOST_FINDINGS = 500 };
/* The plot of distinct findings over time. */
enum { WIDTH = 900, HEIGHT = 170, LEFT = 40, RIGHT = 870, TOP = 10, BOTTOM = 145, TICKS = 4 };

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
    ".headline{font-size:1.3em;font-weight:600}h3{font-size:1em;margin:.8em 0 .2em}\n"
    "section{padding:.1em 1em .4em;border-left:4px solid var(--rule);margin:1.2em 0}\n"
    "section h2{margin-top:.6em}section.new{border-color:var(--accent);background:#2a78c514}\n"
    "details{border-top:1px solid var(--rule);padding:.5em 0 .5em 1.1em;overflow-wrap:anywhere}\n"
    "summary{cursor:pointer;list-style-position:outside}details p{margin:.35em 0}\n"
    ".form{border:0;padding-block:.1em}.entry,.tags{display:block}.tags{margin-top:.2em}\n"
    "pre{background:#8881;padding:.7em;overflow:auto;max-height:28em;font-size:13px}\n"
    ".tag{border:1px solid var(--rule);border-radius:1em;padding:0 .6em;font-size:13px}\n"
    ".wrong{color:var(--wrong)}.urgent{color:var(--accent);border-color:var(--accent)}\n"
    "svg{width:100%}svg text{font-size:12px;fill:var(--faint)}svg line{stroke:var(--rule)}\n"
    "svg path{fill:none;stroke:var(--accent);stroke-width:2}\n"
    "</style>\n";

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

static int ascending(const void *left, const void *right) {
    const double *a = left, *b = right;
    return (*a > *b) - (*a < *b);
}

static void draw_axes(Arena *arena, double span, uint32_t highest, Text *out) {
    for (uint32_t tick = 0; tick <= TICKS; tick++) {
        uint32_t x = LEFT + (RIGHT - LEFT) * tick / TICKS,
                 y = BOTTOM - (BOTTOM - TOP) * tick / TICKS;
        text_printf(out, "<line x1=\"%d\" x2=\"%d\" y1=\"%u\" y2=\"%u\"/>", LEFT, RIGHT, y, y);
        text_printf(out, "<text x=\"%d\" y=\"%u\" text-anchor=\"end\">%u</text>", LEFT - 6, y + 4,
                    highest / TICKS * tick);
        text_printf(out, "<text x=\"%u\" y=\"%d\" text-anchor=\"middle\">%s</text>\n", x,
                    BOTTOM + 18, duration_text(arena, span * tick / TICKS));
    }
}

static void plot_section(const CampaignStatus *status, Text *out) {
    /* Pending findings rank last. */
    uint32_t count = status->stats.findings.count - stats_pending(&status->stats);
    if (!count)
        return;
    Arena scratch = {0};
    double *times = ARENA_ARRAY(&scratch, double, count);
    for (uint32_t i = 0; i < count; i++)
        times[i] = status->stats.findings.items[i].found_after;
    qsort(times, count, sizeof *times, ascending);
    double span = MAX_OF(MAX_OF(status->seconds, times[count - 1]), 1);
    uint32_t highest = (count + TICKS - 1) / TICKS * TICKS;

    text_printf(out,
                "<h2>Distinct findings over running time</h2>\n<svg viewBox=\"0 0 %d %d\" "
                "role=\"img\" aria-label=\"%u findings in %s\">\n",
                WIDTH, HEIGHT, count, duration_text(&scratch, span));
    draw_axes(&scratch, span, highest, out);
    text_printf(out, "<path d=\"M%d %d", LEFT, BOTTOM);
    for (uint32_t i = 0; i < count; i++)
        text_printf(out, "H%.1fV%.1f", LEFT + (RIGHT - LEFT) * times[i] / span,
                    BOTTOM - (BOTTOM - TOP) * (i + 1.0) / highest);
    text_printf(out, "H%d\"/></svg>\n", RIGHT);
    arena_free(&scratch);
}

static void findings_sections(const Stats *stats, const char *folder, Text *out) {
    uint32_t shown = MIN_OF(stats->findings.count, MOST_FINDINGS), at = 0;
    for (FindingGroup group = GROUP_NEW; group < GROUP_COUNT && at < shown; group++) {
        uint32_t size = group_size(stats, group);
        if (!size)
            continue;
        text_printf(out, "<section%s><h2>%s (%u)</h2>\n",
                    group == GROUP_NEW ? " class=\"new\"" : "", group_heading(group), size);
        for (uint32_t end = MIN_OF(at + size, shown); at < end; at++) {
            text_append(out, size == 1 && group == GROUP_NEW ? "<details open>" : "<details>");
            html_finding(&stats->findings.items[at], folder, out);
            text_append(out, "</details>\n");
        }
        text_append(out, "</section>\n");
    }
    if (shown < stats->findings.count)
        text_printf(out, "<p>%u more rank lower; <code>lanesmith status --all</code> lists them.\n",
                    stats->findings.count - shown);
}

static void headline(Arena *arena, const Stats *stats, Text *out) {
    uint32_t pending = stats_pending(stats), count = stats->findings.count - pending;
    text_append(out, "<p class=\"headline\">");
    if (count)
        text_printf(out, "%u finding%s: %s.", count, count == 1 ? "" : "s",
                    groups_describe(arena, stats));
    if (pending)
        text_printf(out, "%s%u awaiting triage.", count ? " " : "", pending);
    text_append(out, stats->findings.count ? "\n" : "No findings.\n");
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
    text_printf(out,
                "</h1>\n<p class=\"faint\">%" PRIu64 " kernels in %s (%s of CPU time); %" PRIu64
                " diverged. Made by lanesmith " LANESMITH_VERSION ".\n",
                total.kernels, duration_text(&scratch, status->seconds),
                duration_text(&scratch, stats->cpu.total), series_divergences(&total));
    headline(&scratch, stats, out);
    StringList warnings = summary_warnings(&scratch, status);
    LIST_EACH(warning, &warnings) {
        text_append(out, "<p class=\"wrong\">");
        html_text(out, *warning);
    }
    findings_sections(stats, folder, out);
    series_table(stats, out);
    plot_section(status, out);
    undecided_section(stats, out);
    text_append(out, "</body></html>\n");
    arena_free(&scratch);
}
