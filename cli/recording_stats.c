#include "cli/recording_stats.h"

#include <stdio.h>

static void print_difference(const char *name, const char *target, const char *difference) {
    printf("DIFFERS: %s on %s: %s\n", name, target, difference);
    fflush(stdout);
}

static void print_undecided(const char *name, const char *reason) {
    printf("undecided: %s: %s\n", name, reason);
    fflush(stdout);
}

RecordingStats recording_stats_printed(void) {
    return (RecordingStats){.on_difference = print_difference, .on_undecided = print_undecided};
}

ExitStatus recording_stats_finish(const RecordingStats *stats) {
    printf("emulator against GPU: %u agree, %u differ, %u undecided\n", stats->agreed,
           stats->differed, stats->undecided);
    if (stats->differed)
        return STATUS_BUG;
    return stats->agreed ? STATUS_DONE : STATUS_UNDECIDED;
}
