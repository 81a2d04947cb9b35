#include "oracle/recording/replay.h"
#include "cli/recording_stats.h"

typedef struct ReplaySettings {
    bool allows_standin;
} ReplaySettings;

static const Option options[] = {
    {"--allow-stand-in", 0, NULL, option_flag, offsetof(ReplaySettings, allows_standin),
     "accept recordings of the tests' stand-in drivers"},
    {NULL},
};

static ExitStatus replay(Arena *arena, void *untyped, const StringList *paths, Error *err) {
    const ReplaySettings *settings = untyped;
    Replayer replayer = {settings->allows_standin, recording_stats_printed()};
    bool ok = true;
    for (uint32_t i = 0; ok && i < paths->count; i++)
        ok = replay_file(&replayer, arena, paths->items[i], err);
    judge_pool_close(&replayer.pool);
    return ok ? recording_stats_finish(&replayer.stats) : STATUS_ERROR;
}

const Command replay_command = {
    .name = "replay",
    .operands = "FILE...",
    .least_operands = 1,
    .most_operands = UINT32_MAX,
    .summary = "Compare the emulator with what `record` saved on a GPU.",
    .notes = "Exit status: 0 they agree, 1 they differ, 2 an error, 3 nothing could be compared.",
    .example = "lanesmith replay h100.jsonl",
    .groups = {{options, 0}},
    .settings_size = sizeof(ReplaySettings),
    .run = replay,
};
