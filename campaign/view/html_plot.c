/* The report's plot of distinct findings over time; html.h declares it. */
#include <stdlib.h>

#include "campaign/view/html.h"
#include "campaign/view/summary.h"

enum { WIDTH = 900, HEIGHT = 170, LEFT = 40, RIGHT = 870, TOP = 10, BOTTOM = 145, TICKS = 4 };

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

void html_plot(const CampaignStatus *status, Text *out) {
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
