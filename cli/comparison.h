/* comparison.h: the stats that `record` and `replay` keep of an emulator against a GPU. */
#ifndef LANESMITH_CLI_COMPARISON_H
#define LANESMITH_CLI_COMPARISON_H
#include "cli/command.h"
#include "oracle/recording/recording.h"

typedef struct RecordingStats {
    uint32_t agreed, differed, undecided;
} RecordingStats;

/* Each counts one kernel, and prints a line unless it agrees. */
void recording_stats_compare(RecordingStats *stats, const Recording *recording,
                             const Judgement *emulated);
void recording_stats_undecided(RecordingStats *stats, const char *name, const char *reason);
/* The reason for a judgement that did not run. */
const char *recording_stats_reason(Arena *arena, const char *side, const Judgement *judgement);
/* Prints the totals. The status is 1 if any differed, and 3 if none was compared. */
ExitStatus recording_stats_finish(const RecordingStats *stats);

#endif
