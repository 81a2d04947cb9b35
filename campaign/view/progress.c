#include "campaign/view/progress.h"

#include <inttypes.h>
#include <string.h>
#include <sys/ioctl.h>
#include <time.h>
#include <unistd.h>

#include "campaign/view/summary.h"
#include "campaign/view/wording.h"
#include "core/base/clock.h"
#include "core/base/terminal.h"

enum { REDRAW_SECONDS = 1, FIRST_MINUTE_LOG_SECONDS = 10, LOG_SECONDS = 60 };
enum { DEFAULT_COLUMNS = 80, DEFAULT_ROWS = 24 };

Progress progress_start(const Stats *stats, double seconds) {
    double now = clock_now();
    return (Progress){isatty(STDERR_FILENO), 0, now, now, seconds, stats_total(stats).kernels};
}

void progress_end(Progress *progress) {
    if (progress->lines_drawn)
        terminal_erase_lines(progress->lines_drawn);
    progress->lines_drawn = 0;
}

static void describe_pace(Arena *arena, const Progress *progress, const Series *total, Text *out) {
    double elapsed = clock_now() - progress->started_at;
    text_append(out, duration_text(arena, elapsed));
    if (progress->seconds > 0)
        text_printf(out, ", %s left", duration_text(arena, progress->seconds - elapsed));
    text_printf(out, ": %" PRIu64 " kernels (%.0f/s), %" PRIu64 " diverged, %" PRIu64 " undecided",
                total->kernels, (double)(total->kernels - progress->kernels_at_start) / elapsed,
                series_divergences(total), series_undecided(total));
}

static void describe_findings(Arena *arena, const Stats *stats, Text *out) {
    uint64_t newest = 0;
    LIST_EACH(finding, &stats->findings) {
        newest = finding->is_pending ? newest : MAX_OF(newest, finding->found_at);
    }
    uint32_t pending = stats_pending(stats), count = stats->findings.count - pending;
    text_printf(out, "%u finding%s", count, count == 1 ? "" : "s");
    if (count)
        text_printf(out, " (%u new)", group_size(stats, GROUP_NEW));
    if (newest)
        text_printf(out, ", the last %s ago",
                    duration_text(arena, (double)time(NULL) - (double)newest));
    if (pending)
        text_printf(out, "; %u awaiting triage", pending);
}

/* Lines are cut to the window: one that wrapped or scrolled away could not be erased. */
static void draw(Progress *progress, const char *text) {
    struct winsize window = {0};
    ioctl(STDERR_FILENO, TIOCGWINSZ, &window);
    size_t columns = window.ws_col ? window.ws_col : DEFAULT_COLUMNS;
    uint32_t rows = window.ws_row ? window.ws_row : DEFAULT_ROWS;
    progress_end(progress);
    for (; *text && progress->lines_drawn + 1 < rows; progress->lines_drawn++) {
        size_t length = strcspn(text, "\n");
        fprintf(stderr, "%.*s\n", (int)MIN_OF(length, columns - 1), text);
        text += length + (text[length] == '\n');
    }
}

void progress_show(Progress *progress, const Stats *stats) {
    double now = clock_now();
    int log_interval =
        now - progress->started_at < LOG_SECONDS ? FIRST_MINUTE_LOG_SECONDS : LOG_SECONDS;
    if (now - progress->shown_at < (progress->is_terminal ? REDRAW_SECONDS : log_interval))
        return;
    progress->shown_at = now;
    Arena scratch = {0};
    Text text = {0};
    Series total = stats_total(stats);
    describe_pace(&scratch, progress, &total, &text);
    text_append(&text, progress->is_terminal ? "\n" : "; ");
    for (uint32_t i = 0; progress->is_terminal && i < stats->series.count; i++)
        series_print(&stats->series.items[i], &text);
    describe_findings(&scratch, stats, &text);
    if (progress->is_terminal)
        draw(progress, text_string(&text));
    else
        fprintf(stderr, "%s\n", text_string(&text));
    text_free(&text);
    arena_free(&scratch);
}

void progress_note(Progress *progress, const char *format, ...) {
    progress_end(progress);
    va_list args;
    va_start(args, format);
    fputs("lanesmith: ", stderr);
    vfprintf(stderr, format, args);
    fputc('\n', stderr);
    va_end(args);
}

void progress_note_new_compilers(Progress *progress, const Stats *stats, const Stats *news) {
    LIST_EACH(series, &news->series) {
        const char *previous = NULL;
        bool is_new = !series->is_second_opinion;
        LIST_EACH(old, &stats->series) {
            if (!string_equal(old->target, series->target))
                continue;
            previous = old->compiler;
            is_new = is_new && !string_equal(previous, series->compiler);
        }
        if (previous && is_new)
            progress_note(progress, "the compiler of %s has changed: %s is counted apart from %s",
                          series->target, series->compiler, previous);
    }
}
