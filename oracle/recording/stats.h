/* stats.h: count how often an emulator agrees with what a GPU did. */
#ifndef LANESMITH_ORACLE_RECORDING_STATS_H
#define LANESMITH_ORACLE_RECORDING_STATS_H
#include "oracle/recording/recording.h"

typedef struct RecordingStats {
    uint32_t agreed, differed, undecided;
    /* The caller sets both. One is called for each kernel that does not agree. */
    void (*on_difference)(const char *name, const char *target, const char *difference);
    void (*on_undecided)(const char *name, const char *reason);
} RecordingStats;

/* Each counts one kernel. */
void recording_stats_compare(RecordingStats *stats, Arena *arena, const Recording *recording,
                             const Judgement *emulated);
void recording_stats_undecided(RecordingStats *stats, const char *name, const char *reason);
/* Counts it as undecided, by the judgement of one side. `where` is such as "on the GPU". */
void recording_stats_unusable(RecordingStats *stats, Arena *arena, const char *name,
                              const char *where, const Judgement *judgement);

#endif
