#include "campaign/view/html.h"

#include <inttypes.h>
#include <stdlib.h>

#include "campaign/store/finding.h"
#include "campaign/view/summary.h"
#include "core/base/file.h"
#include "core/base/version.h"

enum { MOST_FINDINGS = 500, MOST_VALUES = 6, MAX_KERNEL_BYTES = 1 << 20 };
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
    "details{border-top:1px solid var(--rule);padding:.4em 0}summary{cursor:pointer}\n"
    "pre{background:#8881;padding:.7em;overflow:auto;max-height:28em;font-size:13px}\n"
    ".tag{border:1px solid var(--rule);border-radius:1em;padding:0 .6em;font-size:13px}\n"
    ".wrong{color:var(--wrong)}.new{color:var(--accent);border-color:var(--accent)}\n"
    "svg{width:100%}svg text{font-size:12px;fill:var(--faint)}svg line{stroke:var(--rule)}\n"
    "svg path{fill:none;stroke:var(--accent);stroke-width:2}\n"
    "</style>\n";

static void html_text(Text *out, const char *text) {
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

static void tag(Text *out, const char *classes, const char *text) {
    text_printf(out, " <span class=\"tag%s\">", classes);
    html_text(out, text);
    text_append(out, "</span>");
}

static void paragraph(Text *out, const char *opening, const char *text) {
    if (!text)
        return;
    text_printf(out, "<p>%s", opening);
    html_text(out, text);
}

static void heading(Arena *arena, const FindingSummary *finding, Text *out) {
    text_printf(out, "<summary><b>%s</b> on ", verdict_name(finding->verdict));
    html_text(out, finding->target);
    if (finding->is_pending)
        tag(out, "", "pending triage");
    else
        tag(out, finding->known ? "" : " new", finding->known ? finding->known : "new");
    tag(out, "", evidence_label(finding->verdict, finding->evidence));
    const char *headline = versions_headline(arena, &finding->versions);
    if (headline)
        tag(out, "", headline);
    text_printf(out, " <span class=\"faint\">%" PRIu64 " hit%s, %" PRIu64 " instructions</span>",
                finding->hits, finding->hits == 1 ? "" : "s", finding->instructions);
    if (finding->cause && verdict_blames_code(finding->verdict)) {
        text_append(out, "<br>Depends on ");
        html_text(out, finding->cause);
    }
    if (finding->culprit)
        tag(out, "", finding->culprit);
    text_append(out, "</summary>\n");
    paragraph(out, "", finding_plain_detail(arena, finding));
    paragraph(out, "Installed versions: ", versions_describe(arena, &finding->versions));
    paragraph(out, "Unconfirmed: ", finding->caveat);
    paragraph(out, "Disputed: ", finding->disputed);
    paragraph(out, "It fails only on ", finding->suspect_gpu);
}

/* The members of finding.json that hold one kind of output. */
typedef struct OutputMembers {
    const char *label, *values, *unspecified;
} OutputMembers;

static const OutputMembers output_members[] = {
    {"argument ", "args", "unspecified"},
    {"", "variables", "unspecified_variables"},
};

static void value_cells(const json_t *right, const json_t *wrong, Text *out) {
    text_append(out, "<td><code>");
    html_text(out, json_string_value(right));
    text_append(out, "</code><td><code class=\"wrong\">");
    html_text(out, json_string_value(wrong));
    text_append(out, "</code>\n");
}

static void value_row(const char *label, const char *name, size_t index, const json_t *right,
                      const json_t *wrong, Text *out) {
    text_printf(out, "<tr><td>%s", label);
    html_text(out, name);
    text_printf(out, "[%zu]", index);
    value_cells(right, wrong, out);
}

static void range_rows(const json_t *contents, uint32_t *differing, Text *out) {
    const json_t *miss,
        *misses = json_object_get(json_object_get(contents, "result"), "out_of_range");
    JSON_EACH(miss, misses) {
        if (++*differing > MOST_VALUES)
            continue;
        text_append(out, "<tr><td>");
        html_text(out, json_string_value(json_object_get(miss, "place")));
        value_cells(json_object_get(miss, "range"), json_object_get(miss, "value"), out);
    }
}

/* An unspecified element may differ. Their indices are in order. */
static void value_rows(const json_t *contents, const OutputMembers *members, uint32_t *differing,
                       Text *out) {
    const json_t *reference = json_object_get(contents, "reference");
    const json_t *actual = json_object_get(json_object_get(contents, "result"), members->values);
    json_t *expected = json_object_get(reference, members->values), *elements;
    const char *name;
    json_object_foreach(expected, name, elements) {
        const json_t *right,
            *unspecified = json_object_get(json_object_get(reference, members->unspecified), name);
        size_t skipped = 0;
        JSON_EACH(right, elements) {
            const json_t *wrong = json_array_get(json_object_get(actual, name), right_at);
            const json_t *next = json_array_get(unspecified, skipped);
            if (next && json_integer_value(next) == (json_int_t)right_at)
                skipped++;
            else if (wrong && !json_equal(right, wrong) && ++*differing <= MOST_VALUES)
                value_row(members->label, name, right_at, right, wrong, out);
        }
    }
}

static void values_table(const json_t *contents, Text *out) {
    Text rows = {0};
    uint32_t differing = 0;
    for (size_t i = 0; i < COUNT_OF(output_members); i++)
        value_rows(contents, &output_members[i], &differing, &rows);
    range_rows(contents, &differing, &rows);
    if (differing > MOST_VALUES)
        text_printf(&rows, "<tr><td class=\"faint\">and %u more\n", differing - MOST_VALUES);
    if (differing)
        text_printf(out, "<table><tr><th>Element<th>Expected<th>Actual\n%s</table>\n",
                    text_string(&rows));
    text_free(&rows);
}

/* A finding whose files are gone still gets its place, with the reason. */
static void finding_details(const FindingSummary *finding, const char *folder, Text *out) {
    Arena scratch = {0};
    Error err;
    const char *own_folder = finding_folder(&scratch, folder, finding->id);
    const char *kernel_path = path_join(&scratch, folder, finding->kernel);
    heading(&scratch, finding, out);
    json_t *contents = json_read_file(path_join(&scratch, own_folder, FINDING_FILE), &err);
    values_table(contents, out);
    json_decref(contents);

    Text command = {0};
    text_append_command(&command, (const char *const[]){"lanesmith", "check", own_folder, NULL});
    text_append(out, "<p>With version ");
    html_text(out, finding->compiler);
    text_append(out, ": <code>");
    html_text(out, text_finish(&command, &scratch).data);
    text_append(out, "</code>\n<pre>");
    Bytes kernel;
    const char *source_path = finding_source_path(&scratch, kernel_path);
    bool readable = file_read(&scratch, source_path ? source_path : kernel_path, MAX_KERNEL_BYTES,
                              &kernel, &err);
    html_text(out, readable ? kernel.data : err.message);
    text_append(out, "</pre>\n");
    arena_free(&scratch);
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
        finding_details(finding, folder, out);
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
    plot_section(status, out);
    findings_section(stats, folder, out);
    undecided_section(stats, out);
    text_append(out, "</body></html>\n");
    arena_free(&scratch);
}
