/* recording_stats.h: what `record` and `replay` print of an emulator against a GPU. */
#ifndef LANESMITH_CLI_RECORDING_STATS_H
#define LANESMITH_CLI_RECORDING_STATS_H
#include "cli/command.h"
#include "oracle/recording/stats.h"

/* Empty stats, which print a line for each kernel that does not agree. */
RecordingStats recording_stats_printed(void);
/* Prints the totals. The status is 1 if any differed, and 3 if none was compared. */
ExitStatus recording_stats_finish(const RecordingStats *stats);

#endif
