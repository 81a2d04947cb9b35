#include "campaign/view/progress.h"

#include <inttypes.h>
#include <unistd.h>

#include "campaign/view/summary.h"
#include "core/base/clock.h"

enum { REDRAW_SECONDS = 1, FIRST_MINUTE_LOG_SECONDS = 10, LOG_SECONDS = 60 };
#define CLEAR_LINE "\r\033[K"

Progress progress_start(const Tally *tally, double seconds) {
    double now = clock_now();
    return (Progress){isatty(STDERR_FILENO), false, now, now, seconds, tally_total(tally).kernels};
}

void progress_end(Progress *progress) {
    if (progress->is_drawn)
        fputs(CLEAR_LINE, stderr);
    progress->is_drawn = false;
}

void progress_show(Progress *progress, const Tally *tally) {
    double now = clock_now(), elapsed = now - progress->started_at;
    int log_interval = elapsed < LOG_SECONDS ? FIRST_MINUTE_LOG_SECONDS : LOG_SECONDS;
    if (now - progress->shown_at < (progress->is_terminal ? REDRAW_SECONDS : log_interval))
        return;
    progress_end(progress);
    progress->shown_at = now;
    progress->is_drawn = progress->is_terminal;
    Arena scratch = {0};
    Series total = tally_total(tally);
    const char *left = progress->seconds > 0
                           ? arena_printf(&scratch, ", %s left",
                                          duration_text(&scratch, progress->seconds - elapsed))
                           : "";
    fprintf(stderr,
            "%s%s: %" PRIu64 " kernels (%.0f/s), %" PRIu64 " diverged, %" PRIu64 " undecided%s",
            duration_text(&scratch, elapsed), left, total.kernels,
            (double)(total.kernels - progress->kernels_at_start) / elapsed, series_faults(&total),
            series_undecided(&total), progress->is_terminal ? "" : "\n");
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
