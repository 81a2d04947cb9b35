/* progress.h: a running campaign on standard error: redrawn in place on a
 * terminal, and as a plain line now and then anywhere else. */
#ifndef LANESMITH_CAMPAIGN_VIEW_PROGRESS_H
#define LANESMITH_CAMPAIGN_VIEW_PROGRESS_H
#include "campaign/store/stats.h"

typedef struct Progress {
    bool is_terminal;
    uint32_t lines_drawn;
    double started_at, shown_at;
    double seconds; /* that the run will last; 0 if it has no limit */
    uint64_t kernels_at_start;
} Progress;

Progress progress_start(const Stats *stats, double seconds);
/* Call it as often as you like. */
void progress_show(Progress *progress, const Stats *stats);
/* A line that stays. */
PRINTF_LIKE(2, 3) void progress_note(Progress *progress, const char *format, ...);
/* A note for each target whose compiler in `news` is not one that `stats` has met. */
void progress_note_new_compilers(Progress *progress, const Stats *stats, const Stats *news);
void progress_end(Progress *progress);

#endif
